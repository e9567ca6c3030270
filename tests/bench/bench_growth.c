// Plays every scene of growth_cases.txt at its usual size and at ten times that. It lists each line
// that grows faster than its job, or that holds Pd for more than a block at the usual size.
// With CASE, it lists every line of the scenes that fit the pattern.
#include "bench.h"
#include "growth_coverage.h"
#include "growth_memory.h"
#include "growth_stage.h"
#include "support/host.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CASES "tests/bench/growth_cases.txt"
#define BLOCK_MILLISECONDS 1.3

// A line may grow this many times more than its job does, since larger data falls out of the
// processor's caches. One that stays under the shortest time is too quick to judge.
#define GROWTH_ALLOWANCE 3.0
#define SHORTEST_MILLISECONDS 0.1

enum { GROWTH = 10, REPEATS = 3, MOST_LINES = 1000, MOST_STEPS = 100, MOST_FRAMES = 200 };

// A line of the file, split at its colon.
typedef struct {
    char *head;
    char *body;
} Line;

// A line of a scene, with the least time of each of its frames at the two sizes.
typedef struct {
    const char *text;
    double growth; // what its job grows by, or 0 if it is not measured
    int frames;
    double milliseconds[2][MOST_FRAMES];
} Step;

typedef struct {
    const char *name;
    int size;
    Step steps[MOST_STEPS];
    int step_count;
} Scene;

static Line lines[MOST_LINES];
static int line_count;
static int measured_count;
static int listed_count;

static bool read_lines(void) {
    static char text[1 << 16];
    FILE *file = fopen(CASES, "r");
    if (!file) {
        return false;
    }
    size_t length = fread(text, 1, sizeof text - 1, file);
    (void)fclose(file);
    for (char *join = strstr(text, "\\\n"); join; join = strstr(join, "\\\n")) {
        char *rest = join + 2 + strspn(join + 2, " ");
        memmove(join, rest, strlen(rest) + 1);
    }
    for (char *row = strtok(text, "\n"); row && line_count < MOST_LINES; row = strtok(NULL, "\n")) {
        char *colon = strchr(row, ':');
        if (row[0] != '#' && colon) {
            *colon = '\0';
            lines[line_count++] = (Line){row, colon + 1};
        }
    }
    return length < sizeof text - 1 && line_count < MOST_LINES;
}

// Returns the index of the first line of the part with this name.
static int find_part(const char *name) {
    for (int index = 0; index < line_count; index++) {
        if (strcmp(lines[index].head, "part") == 0 && strcmp(lines[index].body, name) == 0) {
            return index + 1;
        }
    }
    pd_error(NULL, CASES " has no part%s", name);
    return line_count;
}

// Adds the indented lines from this one on.
static void add_steps(Scene *scene, int index) {
    for (; index < line_count && lines[index].head[0] == ' '; index++) {
        const char *head = lines[index].head + strspn(lines[index].head, " ");
        const char *frames = strchr(head, 'x');
        if (strcmp(head, "use") == 0) {
            add_steps(scene, find_part(lines[index].body));
            continue;
        }
        Step step = {.text = lines[index].body};
        step.growth = head[0] == '-' ? 0 : pow(GROWTH, (double)strspn(head, "N"));
        step.frames = frames ? (int)strtol(frames + 1, NULL, 10) : 1;
        if (scene->step_count == MOST_STEPS || step.frames > MOST_FRAMES) {
            pd_error(NULL, "the scene %s is too long", scene->name);
            return;
        }
        scene->steps[scene->step_count++] = step;
    }
}

static void play_step(Stage *stage, Step *step, double *milliseconds) {
    size_t errors = host_error_count();
    t_binbuf *words = binbuf_new();
    binbuf_text(words, step->text, strlen(step->text));
    for (int frame = 0; frame < step->frames && host_error_count() == errors; frame++) {
        double time = 1000 * stage_play_frame(stage, binbuf_getvec(words), binbuf_getnatom(words),
                                              step->growth > 0);
        milliseconds[frame] = stage->variables.repeat == 0 ? time : fmin(time, milliseconds[frame]);
    }
    binbuf_free(words);
    if (host_error_count() > errors) {
        printf("  that error came at size %d, from:%s\n", stage->variables.size, step->text);
    }
}

static void play_scene(Scene *scene, Layout layout, bool is_large, int repeat) {
    Stage stage = stage_open(is_large ? GROWTH * scene->size : scene->size, layout, repeat);
    for (int index = 0; index < scene->step_count; index++) {
        play_step(&stage, &scene->steps[index], scene->steps[index].milliseconds[is_large]);
    }
    stage_close(&stage);
}

static double mean_time(const Step *step, bool is_large) {
    double sum = 0;
    for (int frame = 0; frame < step->frames; frame++) {
        sum += step->milliseconds[is_large][frame];
    }
    return sum / step->frames;
}

static double longest_time(const Step *step) {
    double longest = 0;
    for (int frame = 0; frame < step->frames; frame++) {
        longest = fmax(longest, step->milliseconds[0][frame]);
    }
    return longest;
}

static bool grows_too_fast(const Step *step) {
    double allowed = GROWTH_ALLOWANCE * step->growth * mean_time(step, false);
    return step->growth > 0 && mean_time(step, true) > fmax(allowed, SHORTEST_MILLISECONDS);
}

static bool is_too_long(const Step *step) {
    return step->growth > 0 && longest_time(step) > BLOCK_MILLISECONDS;
}

static bool any_grows_too_fast(const Scene *scene) {
    bool found = false;
    for (int index = 0; index < scene->step_count; index++) {
        found |= grows_too_fast(&scene->steps[index]);
    }
    return found;
}

static void report_scene(const Scene *scene, Layout layout, bool lists_all) {
    bool has_title = false;
    for (int index = 0; index < scene->step_count; index++) {
        const Step *step = &scene->steps[index];
        bool is_listed = grows_too_fast(step) || is_too_long(step);
        measured_count += step->growth > 0;
        listed_count += is_listed;
        if (!is_listed && !(lists_all && step->growth > 0)) {
            continue;
        }
        if (!has_title) {
            printf("%s, N = %d, %s\n", scene->name, scene->size, LAYOUT_NAMES[layout]);
            has_title = true;
        }
        printf("%9.3f %8.3f %9.3f  %-4s %-5s%.90s\n", longest_time(step), mean_time(step, false),
               mean_time(step, true), is_too_long(step) ? "LONG" : "",
               grows_too_fast(step) ? "GROWS" : "", step->text);
    }
}

// The large size takes most of the time, so it is repeated only to confirm a finding.
static void measure_scene(int index, bool lists_all) {
    static Scene scene;
    char *layouts = NULL;
    scene.name = lines[index].head;
    scene.size = (int)strtol(lines[index].body, &layouts, 10);
    scene.step_count = 0;
    add_steps(&scene, index + 1);
    for (Layout layout = 0; layout < LAYOUT_COUNT; layout++) {
        if (!strstr(layouts, LAYOUT_NAMES[layout])) {
            continue;
        }
        for (int repeat = 0; repeat < REPEATS; repeat++) {
            play_scene(&scene, layout, false, repeat);
        }
        for (int repeat = 0; repeat < REPEATS; repeat++) {
            if (repeat == 0 || any_grows_too_fast(&scene)) {
                play_scene(&scene, layout, true, repeat);
            }
        }
        report_scene(&scene, layout, lists_all);
    }
}

// Some cases earn a warning on purpose, such as those that send a ghost to a composite.
static void show_errors(const char *text) {
    static bool is_error;
    static bool starts_line = true;
    is_error = starts_line ? strncmp(text, "error", strlen("error")) == 0 : is_error;
    starts_line = strchr(text, '\n') != NULL;
    if (is_error) {
        (void)fputs(text, stderr);
    }
}

bool bench_run(void) {
    host_listen((HostListener){.console = show_errors});
    if (!read_lines()) {
        printf("%s cannot be read whole\n", CASES);
        return false;
    }
    if (is_wanted("memory")) {
        report_memory();
    }
    const char *pattern = getenv("CASE");
    bool is_chosen = pattern && *pattern;
    printf("  longest     mean  mean at 10 N, in ms of processor time for one block\n");
    for (int index = 0; index < line_count; index++) {
        const char *head = lines[index].head;
        if (head[0] != ' ' && strcmp(head, "part") != 0 && is_wanted(head)) {
            measure_scene(index, is_chosen);
        }
    }
    printf("growth: %d of %d measurements are LONG or GROW\n", listed_count, measured_count);
    return is_chosen || coverage_report();
}
