sinew_sources(sinew_core
    batch.cpp batch_inputs.cpp dressing_step.cpp finishing_step.cpp items.cpp job.cpp make.cpp motion_step.cpp
    option_rows.cpp options.cpp outcome_json.cpp own_rig.cpp recipe_file.cpp rigging_step.cpp step_cache.cpp
    writing_step.cpp)
