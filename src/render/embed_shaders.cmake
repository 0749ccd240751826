# Run with -P. Writes each of FILES into OUTPUT as a string that is named after it.
set(code "#include \"render/shader_text.h\"\n")
foreach(file IN LISTS FILES)
    file(READ ${file} text)
    # GLSL 3.30 cannot continue a line.
    string(REGEX REPLACE "\\\\\r?\n" "" text "${text}")
    get_filename_component(name ${file} NAME)
    string(REPLACE ".shader" "" name ${name})
    string(MAKE_C_IDENTIFIER ${name} name)
    string(APPEND code "const char* const sinew::drawing::shader_text::${name} = R\"shader(${text})shader\";\n")
endforeach()
file(WRITE ${OUTPUT} "${code}")
