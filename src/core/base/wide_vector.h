// Plane vectors in lanes. The file that includes this has the Wide types already, from wide_lanes.h
// or of its own.
#pragma once

WIDE_INLINE Wide wide_dot(WideVector a, WideVector b) {
    return a.x * b.x + a.y * b.y;
}

WIDE_INLINE Wide wide_cross(WideVector a, WideVector b) {
    return a.x * b.y - a.y * b.x;
}

WIDE_INLINE WideVector wide_sum(WideVector a, WideVector b) {
    return (WideVector){a.x + b.x, a.y + b.y};
}

WIDE_INLINE WideVector wide_between(WideVector from, WideVector to) {
    return (WideVector){to.x - from.x, to.y - from.y};
}

WIDE_INLINE WideVector wide_moved(WideVector point, WideVector direction, Wide distance) {
    return (WideVector){point.x + direction.x * distance, point.y + direction.y * distance};
}

WIDE_INLINE WideVector wide_choose(WideMask which, WideVector if_true, WideVector if_false) {
    return (WideVector){wide_select(which, if_true.x, if_false.x),
                        wide_select(which, if_true.y, if_false.y)};
}

WIDE_INLINE Wide wide_clamp(Wide value, Wide low, Wide high) {
    return wide_lesser(wide_greater(value, low), high);
}
