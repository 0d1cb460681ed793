/* Guesses what a mistyped word was meant to be. */
#pragma once

/* The entry of a NULL-terminated list that is most like `word`; NULL only if the list is empty. */
const char *rl_nearest_word(const char *word, const char *const *list);
