// Checks a value and the end of its message before it stores the value.
#include "pd/runtime/setting_reader.h"

bool read_nonnegative_setting(Reader *reader, const char *what, double *setting) {
    double value = 0;
    if (!read_nonnegative(reader, what, &value) || !read_end(reader)) {
        return false;
    }
    *setting = value;
    return true;
}

bool read_bounded_setting(Reader *reader, const char *what, double most, double *setting) {
    double value = 0;
    if (!read_between(reader, what, 0, most, &value) || !read_end(reader)) {
        return false;
    }
    *setting = value;
    return true;
}

bool read_whole_setting(Reader *reader, const char *what, int fewest, int most, int *setting) {
    int value = 0;
    if (!read_whole(reader, what, fewest, most, &value) || !read_end(reader)) {
        return false;
    }
    *setting = value;
    return true;
}

bool read_area_setting(Reader *reader, Bounds *setting) {
    Bounds area;
    if (!read_area(reader, &area)) {
        return false;
    }
    if (area.low.x == area.high.x || area.low.y == area.high.y) {
        return FAIL(reader->problem, "the area needs both a width and a height");
    }
    *setting = area;
    return true;
}
