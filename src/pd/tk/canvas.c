// Defines the Tcl procedures that draw a view in Pd's GUI, and the C functions that call them.
#include "pd/tk/canvas.h"

#include <g_canvas.h>

// Each view has a Tcl array, named by its owner's address. One hidden item for each kind of mark
// keeps the marks' place in the stacking order of the patch.
static const char SCRIPT[] =
    "namespace eval ::collide {\n"
    "  proc open_view {canvas view box ports} {\n"
    "    array set ::collide::$view {next {} polygon {} text {} polygon,was {} text,was {}}\n"
    "    $canvas create rectangle $box -fill black -tags [list view$view ground$view]\n"
    "    foreach kind {polygon text} {\n"
    "      $canvas create rectangle $box -state hidden -tags [list view$view $kind$view]\n"
    "    }\n"
    "    $canvas create rectangle $box -outline {} -tags [list view$view border$view]\n"
    "    foreach {x0 y0 x1 y1} $ports {\n"
    "      $canvas create rectangle $x0 $y0 $x1 $y1 -fill gray70 -width 0 -tags view$view\n"
    "    }\n"
    "  }\n"
    "  proc close_view {canvas view} {\n"
    "    unset -nocomplain ::collide::$view\n"
    "    if {[winfo exists $canvas]} {$canvas delete view$view}\n"
    "  }\n"
    "  proc polygon_options {fill outline width} {\n"
    "    list -fill $fill -outline $outline -width $width\n"
    "  }\n"
    "  proc text_options {bytes size} {\n"
    "    list -fill white -font [get_font_for_size $size] "
    "      -text [encoding convertfrom utf-8 [binary format H* $bytes]]\n"
    "  }\n"
    "  proc show_kind {canvas view kind marks} {\n"
    "    upvar #0 ::collide::${view}($kind) items ::collide::${view}($kind,was) was\n"
    "    while {2 * [llength $items] < [llength $marks]} {\n"
    "      lappend items [$canvas create $kind 0 0 -tags [list view$view new$view]]\n"
    "    }\n"
    "    if {[llength $marks] > [llength $was]} {\n"
    "      $canvas lower new$view $kind$view\n"
    "      $canvas dtag new$view\n"
    "    }\n"
    "    foreach item $items {style at} $marks {old_style old_at} $was {\n"
    "      if {$at ne $old_at && $at ne {}} {$canvas coords $item $at}\n"
    "      if {$style eq $old_style} continue\n"
    "      if {$style eq {}} {\n"
    "        $canvas itemconfigure $item -state hidden\n"
    "      } else {\n"
    "        $canvas itemconfigure $item -state normal {*}[${kind}_options {*}$style]\n"
    "      }\n"
    "    }\n"
    "    set was $marks\n"
    "  }\n"
    "  proc begin_view {view} {set ::collide::${view}(next) {}}\n"
    "  proc add_marks {view text} {append ::collide::${view}(next) $text}\n"
    "  proc show_view {canvas view ground} {\n"
    "    if {![winfo exists $canvas]} return\n"
    "    if {[$canvas itemcget ground$view -fill] ne $ground} {\n"
    "      $canvas itemconfigure ground$view -fill $ground\n"
    "    }\n"
    "    array set marks {polygon {} text {}}\n"
    "    foreach {kind style at} [set ::collide::${view}(next)] {\n"
    "      lappend marks($kind) $style $at\n"
    "    }\n"
    "    foreach kind {polygon text} {show_kind $canvas $view $kind $marks($kind)}\n"
    "  }\n"
    "  proc move_view {canvas view right down} {\n"
    "    $canvas move view$view $right $down\n"
    "  }\n"
    "  proc cover_view {canvas view height} {\n"
    "    if {![winfo exists $canvas]} return\n"
    "    $canvas delete cover$view\n"
    "    lassign [$canvas coords ground$view] left top right\n"
    "    if {$height > 0} {\n"
    "      $canvas create rectangle $left $top $right [expr {$top + $height}] "
    "        -fill [$canvas cget -background] -outline [$canvas itemcget border$view -outline] "
    "        -tags [list view$view cover$view]\n"
    "    }\n"
    "  }\n"
    "  proc select_view {canvas view is_selected width} {\n"
    "    set color {}\n"
    "    if {$is_selected} {\n"
    "      set color [$canvas itemcget [lindex [$canvas find withtag text] end] -fill]\n"
    "    }\n"
    "    $canvas itemconfigure border$view -outline $color -width $width\n"
    "  }\n"
    "}";

enum { PORT_COUNT = 3, CORNER_NUMBERS = 4 };

static void set_corners(t_float *numbers, Vector corner, Vector size) {
    numbers[0] = (t_float)corner.x;
    numbers[1] = (t_float)corner.y;
    numbers[2] = (t_float)(corner.x + size.x);
    numbers[3] = (t_float)(corner.y + size.y);
}

void tk_canvas_open(TkCanvas canvas, TkLayout layout, bool has_ports) {
    Vector port = {IOWIDTH * layout.zoom + 1, OHEIGHT * layout.zoom + 1};
    Vector last = vector_add(vector_subtract(layout.size, port), (Vector){1, 1});
    const Vector offsets[PORT_COUNT] = {{0, 0}, {0, last.y}, last};
    t_float box[CORNER_NUMBERS];
    t_float ports[PORT_COUNT * CORNER_NUMBERS];
    set_corners(box, layout.origin, layout.size);
    for (size_t i = 0; i < PORT_COUNT; i++) {
        set_corners(ports + i * CORNER_NUMBERS, vector_add(layout.origin, offsets[i]), port);
    }
    // The script is sent each time, since the GUI may have been restarted.
    pdgui_vmess(SCRIPT, "");
    pdgui_vmess("::collide::open_view", "coFF", canvas.window, canvas.owner, CORNER_NUMBERS, box,
                has_ports ? (int)COUNT_OF(ports) : 0, ports);
}

void tk_canvas_close(TkCanvas canvas) {
    pdgui_vmess("::collide::close_view", "co", canvas.window, canvas.owner);
}

void tk_canvas_move(TkCanvas canvas, int right, int down) {
    pdgui_vmess("::collide::move_view", "coii", canvas.window, canvas.owner, right, down);
}

void tk_canvas_select(TkCanvas canvas, bool is_selected, int zoom) {
    pdgui_vmess("::collide::select_view", "coii", canvas.window, canvas.owner, is_selected,
                3 * zoom);
}

void tk_canvas_cover_top(TkCanvas canvas, int height) {
    pdgui_vmess("::collide::cover_view", "coi", canvas.window, canvas.owner, height);
}

void tk_canvas_begin(TkCanvas canvas) {
    pdgui_vmess("::collide::begin_view", "o", canvas.owner);
}

void tk_canvas_send(TkCanvas canvas, const char *text) {
    pdgui_vmess("::collide::add_marks", "orrr", canvas.owner, "\"", text, "\"");
}

void tk_canvas_show(TkCanvas canvas, Color background) {
    pdgui_vmess("::collide::show_view", "cok", canvas.window, canvas.owner,
                (int)color_packed(background));
}
