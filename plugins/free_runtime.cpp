// A DLL that links libstdc++ statically has an emergency pool for exceptions, 73 KB that unloading does not free.

namespace __gnu_cxx {
void __freeres() noexcept;
}

namespace {

__attribute__((destructor)) void free_runtime() {
    __gnu_cxx::__freeres();
}

} // namespace
