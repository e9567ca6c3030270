// Reads files, and replaces a file atomically by writing a temporary file and renaming it.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#define _XOPEN_SOURCE 700

#include "pd/scene/atomic_file.h"

#include "core/base/problem.h"

#include <errno.h>
#include <m_pd.h>
#include <string.h>

#define TEMPORARY_SUFFIX ".collide-draft"
#define FAIL_SYSTEM(problem) FAIL(problem, "%s", strerror(errno))
#define FAIL_SIZE(problem) FAIL(problem, "over the limit of %d MB", LIMIT_FILE_BYTES >> 20)

enum { COMPARED_BYTES = 32768 };

#ifdef _WIN32

#include <io.h>
#include <windows.h>

enum { PATH_CAPACITY = MAXPDSTRING + sizeof TEMPORARY_SUFFIX };

static bool widen(const char *path, wchar_t wide[PATH_CAPACITY]) {
    return MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, PATH_CAPACITY) > 0;
}

// Pd's sys_fopen will not do: its stream may belong to another C runtime than this library's.
static FILE *open_stream(const char *path, const char *mode) {
    wchar_t wide_path[PATH_CAPACITY];
    wchar_t wide_mode[PATH_CAPACITY];
    if (!widen(path, wide_path) || !widen(mode, wide_mode)) {
        errno = ENAMETOOLONG;
        return NULL;
    }
    return _wfopen(wide_path, wide_mode);
}

// Windows itself refuses to open a folder or to replace a device.
static bool is_special(const char *path) {
    (void)path;
    return false;
}

static bool find_target(const char *path, char target[PATH_CAPACITY], Problem *problem) {
    (void)problem;
    (void)snprintf(target, PATH_CAPACITY, "%s", path);
    return true;
}

static bool sync_to_disk(FILE *file) {
    return _commit(_fileno(file)) == 0;
}

static bool rename_over(const char *temporary, const char *target, Problem *problem) {
    wchar_t from[PATH_CAPACITY];
    wchar_t to[PATH_CAPACITY];
    if (widen(temporary, from) && widen(target, to) &&
        MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) {
        return true;
    }
    return FAIL(problem, "cannot be replaced (Windows error %lu)", GetLastError());
}

static void discard(const char *temporary) {
    wchar_t wide[PATH_CAPACITY];
    if (widen(temporary, wide)) {
        DeleteFileW(wide);
    }
}

#else

#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATH_CAPACITY = PATH_MAX, MOST_LINKS = 40 };

static FILE *open_stream(const char *path, const char *mode) {
    return fopen(path, mode);
}

// Opening a pipe would stall Pd, and a device must never be replaced.
static bool is_special(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

// Replaces the path of a link with the path that it holds, which is relative to the link's folder.
static bool follow_link(char path[PATH_CAPACITY], Problem *problem) {
    char held[PATH_CAPACITY];
    ssize_t length = readlink(path, held, sizeof held);
    if (length <= 0) {
        return FAIL_SYSTEM(problem);
    }
    const char *slash = strrchr(path, '/');
    size_t folder = held[0] == '/' || !slash ? 0 : (size_t)(slash + 1 - path);
    if (folder + (size_t)length >= PATH_CAPACITY) {
        return FAIL(problem, "the path is too long");
    }
    memcpy(path + folder, held, (size_t)length);
    path[folder + (size_t)length] = '\0';
    return true;
}

// Renaming would replace a link rather than its file, and would ignore write protection. The file
// need not exist yet, so realpath cannot find it.
static bool find_target(const char *path, char target[PATH_CAPACITY], Problem *problem) {
    (void)snprintf(target, PATH_CAPACITY, "%s", path);
    for (int links = 0; links < MOST_LINKS; links++) {
        struct stat status;
        if (lstat(target, &status) != 0) {
            return true;
        }
        if (!S_ISLNK(status.st_mode)) {
            return access(target, W_OK) == 0 || FAIL_SYSTEM(problem);
        }
        if (!follow_link(target, problem)) {
            return false;
        }
    }
    return FAIL(problem, "%s", strerror(ELOOP));
}

static bool sync_to_disk(FILE *file) {
    return fsync(fileno(file)) == 0 || errno == EINVAL;
}

static bool rename_over(const char *temporary, const char *target, Problem *problem) {
    struct stat old;
    if (stat(target, &old) == 0) {
        (void)chmod(temporary, old.st_mode); // a memory stick may have no permissions to keep
    }
    return rename(temporary, target) == 0 || FAIL_SYSTEM(problem);
}

static void discard(const char *temporary) {
    (void)remove(temporary);
}

#endif

static bool measure_stream(FILE *file, size_t *size, Problem *problem) {
    long end = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (end < 0 || fseek(file, 0, SEEK_SET) != 0) {
        return FAIL_SYSTEM(problem);
    }
    *size = (size_t)end;
    return end <= LIMIT_FILE_BYTES || FAIL_SIZE(problem);
}

FILE *file_open_to_read(const char *path, size_t *size, Problem *problem) {
    if (is_special(path)) {
        (void)FAIL(problem, "not an ordinary file");
        return NULL;
    }
    FILE *file = open_stream(path, "rb");
    if (!file) {
        (void)FAIL_SYSTEM(problem);
    } else if (!measure_stream(file, size, problem)) {
        (void)fclose(file);
        return NULL;
    }
    return file;
}

static bool read_stream(FILE *file, size_t size, Bytes *bytes, Problem *problem) {
    if (!ARRAY_RESERVE(bytes, size + 1)) {
        return FAIL_MEMORY(problem);
    }
    bytes->count = fread(bytes->items, 1, size, file);
    return !ferror(file) || FAIL_SYSTEM(problem);
}

bool file_read_all(const char *path, Bytes *bytes, Problem *problem) {
    size_t size = 0;
    FILE *file = file_open_to_read(path, &size, problem);
    if (!file) {
        return false;
    }
    bool done = read_stream(file, size, bytes, problem);
    (void)fclose(file);
    return done;
}

bool file_holds(const char *path, const Bytes *bytes) {
    size_t size = 0;
    FILE *file = file_open_to_read(path, &size, &(Problem){0});
    if (!file) {
        return false;
    }
    bool is_same = size == bytes->count && size > 0;
    char slice[COMPARED_BYTES];
    for (size_t at = 0, count = 0; is_same && at < size; at += count) {
        count = fread(slice, 1, size - at < sizeof slice ? size - at : sizeof slice, file);
        is_same = count > 0 && memcmp(slice, bytes->items + at, count) == 0;
    }
    (void)fclose(file);
    return is_same;
}

bool file_is_missing(const char *path) {
    if (is_special(path)) {
        return false;
    }
    FILE *file = open_stream(path, "rb");
    if (!file) {
        return errno == ENOENT;
    }
    (void)fclose(file);
    return false;
}

static bool finish_stream(FILE *file, Problem *problem) {
    if (fflush(file) != 0 || ferror(file)) {
        return FAIL_SYSTEM(problem);
    }
    if (ftell(file) > LIMIT_FILE_BYTES) {
        return FAIL_SIZE(problem);
    }
    return sync_to_disk(file) || FAIL_SYSTEM(problem);
}

bool file_replace_atomically(const char *path, FileFiller fill, const void *context,
                             Problem *problem) {
    if (is_special(path)) {
        return FAIL(problem, "not an ordinary file");
    }
    char target[PATH_CAPACITY];
    char temporary[PATH_CAPACITY + sizeof TEMPORARY_SUFFIX];
    if (!find_target(path, target, problem)) {
        return false;
    }
    (void)snprintf(temporary, sizeof temporary, "%s" TEMPORARY_SUFFIX, target);
    FILE *file = open_stream(temporary, "wb");
    if (!file) {
        return FAIL_SYSTEM(problem);
    }
    bool done = fill(file, context, problem) && finish_stream(file, problem);
    if (fclose(file) != 0 && done) {
        done = FAIL_SYSTEM(problem);
    }
    if (done && rename_over(temporary, target, problem)) {
        return true;
    }
    discard(temporary);
    return false;
}

static bool put_bytes(FILE *file, const void *context, Problem *problem) {
    (void)problem;
    const Bytes *bytes = context;
    (void)fwrite(bytes->items, 1, bytes->count, file);
    return true;
}

bool file_replace_with_bytes(const char *path, const Bytes *bytes, Problem *problem) {
    return file_replace_atomically(path, put_bytes, bytes, problem);
}
