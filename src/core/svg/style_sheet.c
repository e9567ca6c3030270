// Parses CSS rules, and matches selectors from right to left. The rules are sorted by the class, id
// or type that they end in, so an element meets only those that could match it. This matters for
// Illustrator, which writes a class for nearly every element.
#include "core/svg/style_sheet.h"

#include "core/base/sort.h"
#include "core/svg/limits.h"

enum { MOST_TESTS = 32, MOST_TESTS_IN_ALL = 1000000, TEST_WORK = 40 };

typedef struct {
    SelectorTest tests[MOST_TESTS];
    size_t count;
} Selector;

bool scan_declaration(TextSpan *block, Declaration *declaration) {
    if (text_is_blank(*block)) {
        return false;
    }
    TextSpan rest = scan_until(block, ";");
    scan_byte(block, ';');
    declaration->property = text_trimmed(scan_until(&rest, ":"));
    scan_byte(&rest, ':');
    declaration->value = scan_until(&rest, "!");
    declaration->is_important = scan_byte(&rest, '!') && text_is_keyword(rest, "important");
    return true;
}

static bool scan_attribute_test(TextSpan *text, SelectorTest *test) {
    scan_spaces(text);
    *test = (SelectorTest){.kind = TEST_ATTRIBUTE, .name = scan_word(text)};
    if (scan_byte(text, '=')) {
        TextSpan value = text_trimmed(scan_until(text, "]"));
        bool is_quoted = text_length(value) >= 2 && (*value.at == '"' || *value.at == '\'');
        test->value = is_quoted ? (TextSpan){value.at + 1, value.end - 1} : value;
    }
    return scan_byte(text, ']');
}

static bool scan_combinator(TextSpan *text, SelectorTest *test) {
    bool has_space = is_space(text_peek(*text));
    *test = (SelectorTest){.kind = TEST_ANCESTOR};
    if (scan_byte(text, '>')) {
        test->kind = TEST_PARENT;
    } else if (scan_byte(text, '+')) {
        test->kind = TEST_PREVIOUS;
    } else if (scan_byte(text, '~')) {
        test->kind = TEST_EARLIER;
    }
    scan_spaces(text);
    return has_space || test->kind != TEST_ANCESTOR;
}

static bool scan_test(TextSpan *text, SelectorTest *test) {
    if (scan_combinator(text, test)) {
        return true;
    }
    if (scan_byte(text, '[')) {
        return scan_attribute_test(text, test);
    }
    if (scan_byte(text, '*')) {
        test->kind = TEST_ANY;
        return true;
    }
    if (scan_byte(text, ':')) {
        TextSpan name = scan_word(text);
        test->kind = text_is_keyword(name, "root") ? TEST_ROOT : TEST_FIRST_CHILD;
        return test->kind == TEST_ROOT || text_is_keyword(name, "first-child");
    }
    if (scan_byte(text, '.')) {
        test->kind = TEST_CLASS;
    } else {
        test->kind = scan_byte(text, '#') ? TEST_ID : TEST_TYPE;
    }
    test->name = scan_word(text);
    return !text_is_empty(test->name);
}

static bool is_combinator(SelectorTest test) {
    return test.kind >= TEST_ANCESTOR;
}

static bool parse_selector(TextSpan text, Selector *selector) {
    text = text_trimmed(text);
    for (selector->count = 0; !text_is_empty(text); selector->count++) {
        if (selector->count == MOST_TESTS || !scan_test(&text, &selector->tests[selector->count])) {
            return false;
        }
    }
    return selector->count > 0 && !is_combinator(selector->tests[0]) &&
           !is_combinator(selector->tests[selector->count - 1]);
}

static uint32_t specificity_of(SelectorTest test) {
    if (test.kind == TEST_ANY || is_combinator(test)) {
        return 0;
    }
    if (test.kind == TEST_TYPE) {
        return 1;
    }
    return test.kind == TEST_ID ? 1 << 16 : 1 << 8;
}

static bool add_rule(StyleSheet *sheet, const Selector *selector, TextSpan declarations) {
    StyleRule rule = {.first_test = sheet->tests.count,
                      .test_count = selector->count,
                      .declarations = declarations};
    for (size_t index = 0; index < selector->count; index++) {
        SelectorTest test = selector->tests[index];
        if (!ARRAY_PUSH(&sheet->tests, test)) {
            return false;
        }
        rule.specificity += specificity_of(test);
        if (is_combinator(test)) {
            rule.key = (SelectorTest){.kind = TEST_ANY};
        } else if (test.kind <= TEST_ID && test.kind > rule.key.kind) {
            rule.key = test;
        }
    }
    return ARRAY_PUSH(&sheet->rules, rule);
}

static bool add_rules(StyleSheet *sheet, TextSpan selectors, TextSpan declarations,
                      Problem *problem) {
    do {
        Selector selector;
        if (parse_selector(scan_until(&selectors, ","), &selector) &&
            !add_rule(sheet, &selector, declarations)) {
            return FAIL_MEMORY(problem);
        }
        if (sheet->tests.count > MOST_TESTS_IN_ALL) {
            return SVG_FAIL_WORK(problem);
        }
    } while (scan_byte(&selectors, ','));
    return true;
}

static int key_order(SelectorTest a, SelectorTest b) {
    return a.kind != b.kind ? (int)a.kind - (int)b.kind : text_compare(a.name, b.name);
}

static bool key_precedes(const void *a, const void *b, const void *context) {
    (void)context;
    return key_order(((const StyleRule *)a)->key, ((const StyleRule *)b)->key) < 0;
}

bool style_sheet_parse(StyleSheet *sheet, TextSpan css, Problem *problem) {
    while (!text_is_blank(css)) {
        TextSpan selectors = scan_until(&css, "{;");
        if (scan_byte(&css, ';') || !scan_byte(&css, '{')) {
            continue;
        }
        if (!add_rules(sheet, selectors, scan_until(&css, "}"), problem)) {
            return false;
        }
        scan_byte(&css, '}');
    }
    sort_items(sheet->rules.items, sheet->rules.count, sizeof(StyleRule), key_precedes, NULL);
    return ARRAY_RESERVE(&sheet->matches, sheet->rules.count) || FAIL_MEMORY(problem);
}

void style_sheet_free(StyleSheet *sheet) {
    ARRAY_FREE(&sheet->tests);
    ARRAY_FREE(&sheet->rules);
    ARRAY_FREE(&sheet->matches);
}

static bool scan_class(TextSpan *classes, TextSpan *name) {
    scan_spaces(classes);
    name->at = classes->at;
    while (!text_is_empty(*classes) && !is_space(*classes->at)) {
        classes->at++;
    }
    name->end = classes->at;
    return !text_is_empty(*name);
}

// Returns where the class first stands in the list, or NULL.
static const char *find_class(TextSpan classes, TextSpan wanted, WorkBudget *work) {
    work_budget_spend(work, (int64_t)text_length(classes) * 4);
    for (TextSpan name; scan_class(&classes, &name);) {
        if (text_compare(name, wanted) == 0) {
            return name.at;
        }
    }
    return NULL;
}

static bool has_attribute(const SvgElement *element, SelectorTest test) {
    for (size_t index = 0; index < element->attribute_count; index++) {
        SvgAttribute attribute = element->attributes[index];
        if (text_compare(attribute.name, test.name) == 0) {
            return !test.value.at || text_compare(attribute.value, test.value) == 0;
        }
    }
    return false;
}

static bool passes(const SvgElement *element, SelectorTest test, WorkBudget *work) {
    size_t bytes = text_length(test.name) + text_length(test.value);
    work_budget_spend(work, (int64_t)(TEST_WORK + bytes + element->attribute_count * 8));
    switch (test.kind) {
    case TEST_TYPE:
        return text_compare(element->name, test.name) == 0;
    case TEST_CLASS:
        return find_class(svg_attribute(element, "class"), test.name, work) != NULL;
    case TEST_ID:
        return text_compare(element->id, test.name) == 0;
    case TEST_ATTRIBUTE:
        return has_attribute(element, test);
    case TEST_FIRST_CHILD:
        return !element->previous;
    case TEST_ROOT:
        return !element->parent;
    default:
        return true;
    }
}

static bool matches(const SvgElement *element, const SelectorTest *tests, size_t count,
                    WorkBudget *work) {
    for (; count > 0 && !is_combinator(tests[count - 1]); count--) {
        if (!passes(element, tests[count - 1], work)) {
            return false;
        }
    }
    if (count == 0) {
        return true;
    }
    SelectorTestKind kind = tests[count - 1].kind;
    do {
        element = kind <= TEST_PARENT ? element->parent : element->previous;
        if (element && matches(element, tests, count - 1, work)) {
            return true;
        }
    } while (element && (kind == TEST_ANCESTOR || kind == TEST_EARLIER) &&
             work_budget_spend(work, TEST_WORK));
    return false;
}

static size_t first_rule_with(const StyleSheet *sheet, SelectorTest key) {
    size_t low = 0;
    size_t high = sheet->rules.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (key_order(sheet->rules.items[middle].key, key) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void match_key(StyleSheet *sheet, const SvgElement *element, SelectorTest key,
                      WorkBudget *work) {
    for (size_t index = first_rule_with(sheet, key); index < sheet->rules.count; index++) {
        const StyleRule *rule = &sheet->rules.items[index];
        if (key_order(rule->key, key) != 0 || work_budget_is_spent(work)) {
            return;
        }
        if (matches(element, sheet->tests.items + rule->first_test, rule->test_count, work)) {
            ARRAY_APPEND(&sheet->matches, rule);
        }
    }
}

static bool is_weaker(const void *a, const void *b, const void *context) {
    (void)context;
    const StyleRule *first = *(const StyleRule *const *)a;
    const StyleRule *second = *(const StyleRule *const *)b;
    return first->specificity != second->specificity ? first->specificity < second->specificity
                                                     : first->first_test < second->first_test;
}

void style_sheet_match(StyleSheet *sheet, const SvgElement *element, WorkBudget *work) {
    sheet->matches.count = 0;
    match_key(sheet, element, (SelectorTest){.kind = TEST_ANY}, work);
    match_key(sheet, element, (SelectorTest){.kind = TEST_TYPE, .name = element->name}, work);
    match_key(sheet, element, (SelectorTest){.kind = TEST_ID, .name = element->id}, work);
    TextSpan classes = svg_attribute(element, "class");
    TextSpan rest = classes;
    for (TextSpan name; !work_budget_is_spent(work) && scan_class(&rest, &name);) {
        // A class that is listed twice must not add its rules twice.
        if (find_class(classes, name, work) == name.at) {
            match_key(sheet, element, (SelectorTest){.kind = TEST_CLASS, .name = name}, work);
        }
    }
    sort_items(sheet->matches.items, sheet->matches.count, sizeof *sheet->matches.items, is_weaker,
               NULL);
}
