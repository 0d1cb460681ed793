#include "gui/window/history.h"

void rl_history_reset(RlHistory *history, RlLocation start) {
    history->places[0] = start;
    history->count = 1;
    history->at = 0;
}

RlLocation *rl_history_current(RlHistory *history) {
    return &history->places[history->at];
}

void rl_history_push(RlHistory *history, RlLocation place) {
    if (rl_location_equal(&place, rl_history_current(history)))
        return;
    if (history->at == RL_HISTORY_LENGTH - 1)
        memmove(history->places, history->places + 1, sizeof history->places - sizeof place);
    else
        history->at++;
    history->places[history->at] = place;
    history->count = history->at + 1;
}

bool rl_history_can_move(const RlHistory *history, int step) {
    return history->at + step >= 0 && history->at + step < history->count;
}

void rl_history_move(RlHistory *history, int step) {
    if (rl_history_can_move(history, step))
        history->at += step;
}
