/* Text from the application, which may be in any encoding. */
#pragma once

/* Replaces each byte that is not part of valid UTF-8 with '?', and each control character too. */
void rl_utf8_make_printable(char *text);

/* A copy with U+FFFD for each byte that is not part of valid UTF-8; NULL when memory runs out.
 * Free it with free. */
char *rl_utf8_repair(const char *text);
