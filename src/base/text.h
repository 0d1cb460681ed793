/* Text for people. Results do not depend on the locale. Free returned strings with g_free. */
#pragma once

#include <glib.h>
#include <stdint.h>

G_BEGIN_DECLS

/* Valid UTF-8 in which control and direction-override characters are spelled out (\x1b), so that
 * it is inert on a terminal and stays on one line. NULL gives "". */
char *rl_text_printable(const char *text);

/* A path, of any bytes, as it should appear in a message. */
char *rl_text_from_path(const char *path);

/* A short string returned by value, which lives to the end of the full expression:
 * `printf("%s", rl_text_count(n).text)`. */
typedef struct {
    char text[48];
} RlShortText;

RlShortText rl_text_count(uint64_t count);             /* 1,234,567 */
RlShortText rl_text_bytes(uint64_t bytes);             /* 12.3 MiB */
RlShortText rl_text_address(uint64_t address);         /* 0x1f000 */
RlShortText rl_text_fixed(double value, int decimals); /* 12.30 */
RlShortText rl_text_percent(double share);             /* 0.123 gives 12.3% */
RlShortText rl_text_duration(uint64_t nanoseconds);    /* 1.234 ms */
RlShortText rl_text_real(double value);                /* Six significant digits. */
/* The fewest digits that read back as the same number. A double that needs 16 gets 17. */
RlShortText rl_text_float(float value);
RlShortText rl_text_double(double value);

/* "1 ray", "2,000 rays". */
char *rl_text_counted(uint64_t count, const char *singular, const char *plural);

/* A form of valid UTF-8 in which letter case does not matter, for matching. */
char *rl_text_fold(const char *text);

G_END_DECLS
