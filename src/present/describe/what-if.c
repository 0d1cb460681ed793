#include "present/describe/what-if.h"

#include "base/text.h"

static void add_change(RlProperties *properties, const char *label, uint64_t before, uint64_t after,
                       RlShortText (*word)(uint64_t value)) {
    g_autoptr(GString) text = g_string_new(word(before).text);
    if (before == after)
        g_string_append(text, ", unchanged");
    else
        g_string_append_printf(text, " → %s", word(after).text);
    if (before != after && before > 0)
        g_string_append_printf(text, " (%s%s)", after < before ? "−" : "+",
                               rl_text_percent(fabs(rl_saving(before, after))).text);
    rl_properties_add_from(properties, label, text->str, RL_MODELLED);
}

RlProperties *rl_describe_what_if(const RlWhatIf *what_if) {
    const RlCost *before = &what_if->total.before, *after = &what_if->total.after;
    RlProperties *properties = rl_properties_new();
    rl_properties_section(properties, "Before and after");
    add_change(properties, "Loop count", before->loops, after->loops, rl_text_count);
    add_change(properties, "Instance intersections", before->instance_intersections,
               after->instance_intersections, rl_text_count);
    add_change(properties, "Any-hit calls", before->any_hit_calls, after->any_hit_calls,
               rl_text_count);
    add_change(properties, "Memory", before->memory, after->memory, rl_text_bytes);
    add_change(properties, "Instances", before->instances, after->instances, rl_text_count);
    add_change(properties, "BLASes", before->blases, after->blases, rl_text_count);
    g_autofree char *changed =
        g_strdup_printf("%s of %s rays", rl_text_count(what_if->total.changed_hits).text,
                        rl_text_count(before->rays).text);
    rl_properties_add_from(properties, "Changed hits", changed, RL_MODELLED)->tooltip =
        "Rays that end elsewhere after the fix. Rounding at the edges of triangles explains a few.";
    return properties;
}
