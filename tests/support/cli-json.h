/* The JSON that raylens-cli prints, and the reference captures. */
#pragma once

#include "load/formats/json.h"
#include "support/files.h"

/* Runs raylens-cli, which must succeed. */
char *rl_cli_output_of(const char *const *arguments);
#define rl_cli_output(...) rl_cli_output_of((const char *const[]){__VA_ARGS__, NULL})
cJSON *rl_cli_json_of(const char *const *arguments);
#define rl_cli_json(...) rl_cli_json_of((const char *const[]){__VA_ARGS__, "--json", NULL})

/* These fail the test if the value is absent or of another type. */
double rl_number_at(const cJSON *object, const char *path);
const cJSON *rl_item_at(const cJSON *object, const char *path, int index);

/* `pairs` is "ours=theirs" or "both", separated by spaces. Numbers are compared as floats unless
 * they are whole. */
void rl_expect_fields_at(const cJSON *ours, const cJSON *theirs, const char *pairs,
                         const char *line);
#define rl_expect_fields(ours, theirs, pairs) rl_expect_fields_at(ours, theirs, pairs, G_STRLOC)

typedef void (*RlFixtureFunc)(const char *path, const cJSON *expected);

/* Calls `check` for each reference file, or marks the test as skipped. */
void rl_for_each_fixture(RlFixtureFunc check);
