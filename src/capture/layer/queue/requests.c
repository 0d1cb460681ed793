#include "capture/layer/queue/requests.h"

#include "capture/layer/options.h"
#include "capture/layer/settings.h"
#include "capture/layer/util/report.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static atomic_bool requested;
static struct sigaction programs_action;

void rl_requests_add(void) {
    requested = true;
}

bool rl_requests_take(void) {
    const char *file = rl_options()->trigger_file;
    bool by_file = file[0] && unlink(file) == 0;
    return atomic_exchange(&requested, false) || by_file;
}

static void on_signal(int number, siginfo_t *info, void *context) {
    requested = true;
    if (programs_action.sa_handler == SIG_DFL || programs_action.sa_handler == SIG_IGN)
        return;
    if (programs_action.sa_flags & SA_SIGINFO)
        programs_action.sa_sigaction(number, info, context);
    else
        programs_action.sa_handler(number);
}

static bool runs_under_wine(void) {
    void *library = dlopen("ntdll.so", RTLD_LAZY | RTLD_NOLOAD);
    if (library)
        dlclose(library);
    return library != NULL;
}

/* The program's handler runs inside ours, so ours blocks the signals that it would. */
static bool catch_signal(int number) {
    if (sigaction(number, NULL, &programs_action))
        return false;
    const struct sigaction action = {.sa_sigaction = on_signal,
                                     .sa_mask = programs_action.sa_mask,
                                     .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    return sigaction(number, &action, NULL) == 0;
}

void rl_requests_open(void) {
    int number = rl_options()->signal;
    if (number == SIGUSR1 && runs_under_wine())
        rl_report(RL_STATUS_WARNING,
                  "USR1 is unsafe under Wine, which suspends threads with it: captures may start "
                  "by themselves, and the program may hang. Use a key, or USR2.");
    if (number && !catch_signal(number))
        rl_report(RL_STATUS_WARNING, "%s names signal %d, which cannot be caught.", RL_ENV_SIGNAL,
                  number);
}

/* Xlib is loaded by hand, so that the layer also works where there is none. */
static struct {
    bool tried, was_down;
    void *display;
    unsigned char code;
    int (*query_keymap)(void *display, char keys[32]);
} keyboard;

static const char *open_keyboard(const char *key) {
    void *xlib = dlopen("libX11.so.6", RTLD_NOW);
    if (!xlib)
        return "libX11 is not installed";
    void *(*open_display)(const char *) = dlsym(xlib, "XOpenDisplay");
    unsigned long (*symbol_of)(const char *) = dlsym(xlib, "XStringToKeysym");
    unsigned char (*code_of)(void *, unsigned long) = dlsym(xlib, "XKeysymToKeycode");
    keyboard.query_keymap = dlsym(xlib, "XQueryKeymap");
    if (!open_display || !symbol_of || !code_of || !keyboard.query_keymap)
        return "libX11 lacks a function";
    unsigned long symbol = symbol_of(key);
    if (!symbol)
        return "that is not the X11 name of a key, such as F12 or Pause";
    keyboard.display = open_display(NULL);
    if (!keyboard.display)
        return "there is no X11 display";
    keyboard.code = code_of(keyboard.display, symbol);
    return keyboard.code ? NULL : "the keyboard has no such key";
}

void rl_requests_poll_key(void) {
    const char *key = rl_options()->key;
    const char *obstacle = key[0] && !keyboard.tried ? open_keyboard(key) : NULL;
    keyboard.tried = true;
    if (obstacle)
        rl_report(RL_STATUS_WARNING, "The key \"%s\" cannot start a capture: %s.", key, obstacle);
    if (!keyboard.code)
        return;
    char keys[32] = {0};
    keyboard.query_keymap(keyboard.display, keys);
    bool down = (unsigned char)keys[keyboard.code / 8] >> keyboard.code % 8 & 1;
    if (down && !keyboard.was_down)
        requested = true;
    keyboard.was_down = down;
}
