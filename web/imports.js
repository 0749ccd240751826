// The one function that binding.cpp takes from JavaScript, as an Emscripten library.
addToLibrary({
  sinew_progress__deps: ["$UTF8ToString"],
  sinew_progress__sig: "ippf",
  sinew_progress: (stage, size, done) => Module["onProgress"](UTF8ToString(stage, size), done),
});
