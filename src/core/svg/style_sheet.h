// CSS style sheets: their rules, and which of them apply to an element.
//
// A selector may have types, `*`, classes, ids, [name], [name=value], :first-child and :root,
// joined by a space, `>`, `+` or `~`. Any other selector matches nothing, and at-rules are skipped.
#pragma once

#include "core/base/work_budget.h"
#include "core/svg/document.h"

typedef enum {
    TEST_ANY,
    TEST_TYPE,
    TEST_CLASS,
    TEST_ID,
    TEST_ATTRIBUTE,
    TEST_FIRST_CHILD,
    TEST_ROOT,
    // The combinators move on to another element.
    TEST_ANCESTOR,
    TEST_PARENT,
    TEST_PREVIOUS,
    TEST_EARLIER,
} SelectorTestKind;

typedef struct {
    SelectorTestKind kind;
    TextSpan name;
    TextSpan value;
} SelectorTest;

// One selector with its block. A list of selectors makes several rules.
typedef struct {
    SelectorTest key; // A type, class or id that the element must have, or else TEST_ANY.
    size_t first_test;
    size_t test_count;
    uint32_t specificity;
    TextSpan declarations;
} StyleRule;

// It points into the text that it was parsed from.
typedef struct {
    ARRAY(SelectorTest) tests;
    ARRAY(StyleRule) rules;           // sorted by key
    ARRAY(const StyleRule *) matches; // the result of the last style_sheet_match
} StyleSheet;

typedef struct {
    TextSpan property;
    TextSpan value;
    bool is_important;
} Declaration;

// Fills a zeroed sheet, which the caller frees in any case.
bool style_sheet_parse(StyleSheet *sheet, TextSpan css, Problem *problem);
void style_sheet_free(StyleSheet *sheet);

// Lists the element's rules in `matches`, the weakest first. The list is incomplete if the budget
// runs out.
void style_sheet_match(StyleSheet *sheet, const SvgElement *element, WorkBudget *work);

// Takes the next declaration of a block or a style attribute. Returns false at the end.
bool scan_declaration(TextSpan *block, Declaration *declaration);
