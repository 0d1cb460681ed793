#include "analyze/compare/change.h"

void rl_change_set(RlChange *change, RlSide side, double value, RlProvenance source) {
    change->values[side] = value;
    change->sources[side] = isnan(value) ? RL_UNKNOWN : source;
}

double rl_change_value(const RlChange *change, RlSide side) {
    return change->sources[side] == RL_UNKNOWN ? NAN : change->values[side];
}

RlProvenance rl_change_source(const RlChange *change) {
    return change->sources[RL_BEFORE] == change->sources[RL_AFTER] ? change->sources[RL_AFTER]
                                                                   : RL_UNKNOWN;
}

double rl_change_amount(const RlChange *change) {
    return rl_change_source(change) == RL_UNKNOWN
               ? NAN
               : change->values[RL_AFTER] - change->values[RL_BEFORE];
}

double rl_change_share(const RlChange *change) {
    double amount = rl_change_amount(change);
    if (amount == 0 || isnan(amount))
        return amount;
    return change->values[RL_BEFORE] > 0 ? amount / change->values[RL_BEFORE] : INFINITY;
}

static RlShortText joined(const char *first, const char *second) {
    RlShortText out;
    g_snprintf(out.text, sizeof out.text, "%s%s", first, second);
    return out;
}

RlShortText rl_unit_text(RlUnit unit, double value) {
    if (isnan(value))
        return joined("unknown", "");
    if (unit == RL_UNIT_SHARE)
        return rl_text_percent(value);
    if (unit == RL_UNIT_PER_RAY || value >= 0x1p63)
        return rl_text_fixed(value, value > 0 && value < 0.1 ? 4 : 2);
    if (unit == RL_UNIT_NANOSECONDS)
        return rl_text_duration((uint64_t)value);
    return unit == RL_UNIT_BYTES ? rl_text_bytes((uint64_t)value) : rl_text_count((uint64_t)value);
}

RlShortText rl_share_text(double share) {
    if (!isfinite(share) || share == 0)
        return joined(isnan(share) ? "unknown" : share == 0 ? "no change" : "new", "");
    return joined(share > 0 ? "+" : "", rl_text_percent(share).text);
}

char *rl_change_text(const RlChange *change, RlUnit unit) {
    double before = rl_change_value(change, RL_BEFORE), after = rl_change_value(change, RL_AFTER);
    RlShortText from = rl_unit_text(unit, before), to = rl_unit_text(unit, after);
    double share = rl_change_share(change);
    if (isnan(before) && isnan(after))
        return g_strdup(to.text);
    if (isnan(before) || isnan(after))
        return g_strdup_printf("%s → %s", from.text, to.text);
    if (isnan(share))
        return g_strdup_printf("%s %s, %s %s: not comparable", from.text,
                               rl_provenance_name(change->sources[RL_BEFORE]), to.text,
                               rl_provenance_name(change->sources[RL_AFTER]));
    if (share == 0)
        return g_strdup_printf("%s (no change)", to.text);
    if (unit == RL_UNIT_SHARE)
        return g_strdup_printf("%s → %s", from.text, to.text);
    return g_strdup_printf("%s → %s (%s)", from.text, to.text, rl_share_text(share).text);
}
