// A mutex that can be made and destroyed on every reload. MinGW's standard ones never free their memory or handles.
#pragma once

#include <mutex>
#include <shared_mutex>

#ifdef __MINGW32__
#include <windows.h>
#endif

namespace sinew::plugins {

#ifdef __MINGW32__

class SharedMutex {
public:
    SharedMutex() = default;
    SharedMutex(const SharedMutex&) = delete;
    SharedMutex& operator=(const SharedMutex&) = delete;

    void lock() { AcquireSRWLockExclusive(&lock_); }
    bool try_lock() { return TryAcquireSRWLockExclusive(&lock_) != 0; }
    void unlock() { ReleaseSRWLockExclusive(&lock_); }
    void lock_shared() { AcquireSRWLockShared(&lock_); }
    void unlock_shared() { ReleaseSRWLockShared(&lock_); }

private:
    SRWLOCK lock_ = SRWLOCK_INIT;
};

#else

using SharedMutex = std::shared_mutex;

#endif

} // namespace sinew::plugins
