/* `info --json` and `list` against what AMD's loader reports for the reference files. Where RRA's
 * definition differs (docs/rra.md), the expected value is worked out from its figures. */
#include "support/cli-json.h"

#include <math.h>

static bool is_true(const cJSON *object, const char *path) {
    return cJSON_IsTrue(rl_json_at(object, path));
}

static int length_of(const cJSON *object, const char *path) {
    return cJSON_GetArraySize(rl_json_at(object, path));
}

static void check_system(const cJSON *system, const cJSON *expected) {
    rl_expect_fields(
        system, expected,
        "api.name=api gpu.name=asic.name gpu.revision_id=asic.revision_id "
        "gpu.max_shader_clock_mhz=asic.max_shader_clock_mhz "
        "gpu.max_memory_clock_mhz=asic.max_memory_clock_mhz gpu.memory=asic.vram_bytes "
        "gpu.memory_type=asic.vram_type gpu.memory_bus_bits=asic.vram_bus_bits "
        "gpu.memory_bytes_per_second=asic.vram_bytes_per_second");
    if (rl_number_at(expected, "asic.shader_clock_mhz") > 0)
        rl_expect_fields(system, expected,
                         "gpu.device_id=asic.device_id gpu.shader_clock_mhz=asic.shader_clock_mhz "
                         "gpu.memory_clock_mhz=asic.memory_clock_mhz");
    const cJSON *host = rl_json_at(expected, "system_info");
    if (cJSON_IsObject(host)) {
        rl_expect_fields(
            system, host,
            "os cpu.name=cpu cpu.clock_mhz=cpu_mhz memory=memory_bytes memory_type "
            "cpu.physical_cores=cpu_physical_cores cpu.logical_cores=cpu_logical_cores");
        rl_assert_contains(rl_json_text_at(system, "driver.version"),
                           rl_json_text_at(host, "driver_software_version"));
    }
    int matched = 0, listed = 0;
    const cJSON *group, *setting, *ours;
    cJSON_ArrayForEach(group, rl_json_at(expected, "driver_overrides.Structures")) {
        cJSON_ArrayForEach(setting, group) {
            const cJSON *value = rl_json_at(setting, "Value");
            g_autofree char *text =
                cJSON_IsString(value) ? g_strdup(value->valuestring) : cJSON_Print(value);
            listed++;
            cJSON_ArrayForEach(ours, rl_json_at(system, "experiments")) {
                matched += g_str_equal(rl_json_text_at(ours, "name"),
                                       rl_json_text_at(setting, "SettingName")) &&
                           g_str_equal(rl_json_text_at(ours, "group"), group->string) &&
                           g_str_equal(rl_json_text_at(ours, "value"), text);
            }
        }
    }
    g_assert_cmpint(matched, ==, listed);
    g_assert_cmpint(length_of(system, "experiments"), ==, listed);
}

static const cJSON *row_of_instance(const cJSON *rows, const cJSON *instance) {
    const cJSON *row;
    cJSON_ArrayForEach(row, rows) {
        if (rl_number_at(row, "index") == rl_number_at(instance, "index"))
            return row;
    }
    g_error("instance %g is not listed", rl_number_at(instance, "index"));
}

typedef struct {
    int distinct, missing, masked;
    double triangles;
} Listed;

/* Counts the expected instances, each rebraided one once. */
static Listed check_instances(const char *path, const cJSON *tlas, const cJSON *expected) {
    g_autofree char *index = g_strdup_printf("%g", rl_number_at(tlas, "index"));
    g_autoptr(cJSON) rows = rl_cli_json("list", path, "instances", "--tlas", index);
    Listed listed = {0};
    const cJSON *instance, *previous = NULL;
    cJSON_ArrayForEach(instance, rl_json_at(tlas, "instances")) {
        const cJSON *row = row_of_instance(rows, instance), *blas = rl_json_at(instance, "blas");
        rl_expect_fields(row, instance, "mask custom_index hit_group transform");
        if (row == previous)
            continue;
        previous = row;
        listed.distinct++;
        listed.masked += cJSON_IsNull(blas);
        listed.missing += cJSON_IsNumber(blas) && blas->valueint == 0;
        if (cJSON_IsNumber(blas) && blas->valueint > 0) {
            rl_expect_fields(row, instance, "blas_address");
            g_assert_cmpfloat(rl_number_at(row, "blas"), ==, blas->valueint - 1);
            listed.triangles +=
                rl_number_at(rl_item_at(expected, "blas", blas->valueint - 1), "triangles");
        }
    }
    if (!is_true(tlas, "rebraided"))
        g_assert_cmpint(cJSON_GetArraySize(rows), ==, rl_number_at(tlas, "instance_nodes_in_tree"));
    return listed;
}

static void check_bounds(const cJSON *ours, const cJSON *tlas) {
    if (is_true(tlas, "empty")) {
        g_assert_true(cJSON_IsNull(rl_json_at(ours, "bounds")));
        return;
    }
    for (int i = 0; i < 6; i++)
        g_assert_cmpfloat(
            (float)rl_item_at(ours, i < 3 ? "bounds.min" : "bounds.max", i % 3)->valuedouble, ==,
            (float)rl_item_at(tlas, "bounds", i)->valuedouble);
}

static void check_tlases(const char *path, const cJSON *info, const cJSON *expected) {
    double missing = 0, inactive = 0;
    g_assert_cmpint(length_of(info, "tlases"), ==, length_of(expected, "tlas"));
    for (int i = 0; i < length_of(expected, "tlas"); i++) {
        const cJSON *ours = rl_item_at(info, "tlases", i), *tlas = rl_item_at(expected, "tlas", i);
        rl_expect_fields(ours, tlas,
                         "address name=label memory=bytes total_memory=effective_bytes build_flags "
                         "unique_triangles procedural_primitives=procedural_nodes max_depth");
        g_assert_cmpstr(rl_json_text_at(ours, "tree_source"), ==, "measured");
        if (rl_number_at(tlas, "box16_nodes") == 0 && !strstr(path, "radv_box16"))
            rl_expect_fields(ours, tlas, "nodes box_nodes");
        check_bounds(ours, tlas);
        Listed listed = check_instances(path, tlas, expected);
        g_assert_cmpfloat(rl_number_at(ours, "blases"), ==,
                          rl_number_at(tlas, "unique_blas_count") - listed.masked);
        missing += listed.missing;
        if (is_true(tlas, "rebraided")) {
            g_assert_cmpfloat(rl_number_at(ours, "instances"), ==, listed.distinct);
            g_assert_cmpfloat(rl_number_at(ours, "triangles"), ==, listed.triangles);
            continue;
        }
        rl_expect_fields(ours, tlas, "instances=instance_count triangles=total_triangles");
        inactive += rl_number_at(tlas, "inactive_instance_count") - listed.missing;
    }
    g_assert_cmpfloat(rl_number_at(info, "summary.missing_blases"), ==, missing);
    g_assert_cmpfloat(rl_number_at(info, "summary.inactive_instances"), ==, inactive);
}

static void expect_score(const cJSON *row, const char *ours, const cJSON *blas,
                         const char *theirs) {
    g_assert_cmpfloat_with_epsilon(rl_number_at(row, ours), rl_number_at(blas, theirs), 1e-5);
}

static void check_blases(const char *path, const cJSON *info, const cJSON *expected) {
    g_autoptr(cJSON) rows = rl_cli_json("list", path, "blases");
    g_assert_cmpint(cJSON_GetArraySize(rows), ==, length_of(expected, "blas"));
    int empty = 0;
    for (int i = 0; i < cJSON_GetArraySize(rows); i++) {
        const cJSON *row = cJSON_GetArrayItem(rows, i), *blas = rl_item_at(expected, "blas", i);
        rl_expect_fields(row, blas,
                         "address name=label triangles memory=bytes geometries=geometry_count "
                         "leaves=derived.leaves_in_tree");
        if (rl_number_at(blas, "derived.leaves_in_tree") == 0) {
            empty++;
            continue;
        }
        rl_expect_fields(row, blas, "max_depth");
        if (!strstr(path, "radv_box16")) /* RADV miscounts its 16-bit boxes. */
            rl_expect_fields(row, blas, "nodes box_nodes");
        if (is_true(blas, "procedural")) {
            rl_expect_fields(row, blas, "procedural_primitives=procedural_nodes");
            continue;
        }
        g_assert_cmpfloat(floor(rl_number_at(row, "mean_depth")), ==,
                          rl_number_at(blas, "avg_depth"));
        expect_score(row, "root_fit", blas, "derived.box_sah_root");
        expect_score(row, "min_box_fit", blas, "derived.box_sah_min");
        expect_score(row, "mean_box_fit", blas, "derived.box_sah_mean");
    }
    g_assert_cmpfloat(rl_number_at(info, "summary.empty_blases"), ==, empty);
}

static bool is_at(const cJSON *row, const cJSON *pixel) {
    return rl_number_at(row, "x") == rl_item_at(pixel, "coordinate", 0)->valuedouble &&
           rl_number_at(row, "y") == rl_item_at(pixel, "coordinate", 1)->valuedouble &&
           rl_number_at(row, "z") == rl_item_at(pixel, "coordinate", 2)->valuedouble;
}

static const cJSON *first_row_at(const cJSON *rows, const cJSON *pixel) {
    const cJSON *row = rows->child;
    while (row && !is_at(row, pixel))
        row = row->next;
    return row;
}

static void check_ray(const cJSON *row, const cJSON *ray, const cJSON *pixel) {
    static const char *const columns[] = {"ox", "oy", "oz", "dx", "dy", "dz"};
    g_assert_true(row && is_at(row, pixel));
    rl_expect_fields(
        row, ray,
        "flags mask=cull_mask table_offset=sbt_offset table_stride=sbt_stride miss_index "
        "tmin=t_min tmax=t_max wave=wave_id loop_count=iterations "
        "instance_intersections any_hit_calls=any_hits");
    for (int i = 0; i < 6; i++)
        g_assert_cmpfloat(
            (float)rl_number_at(row, columns[i]), ==,
            (float)rl_item_at(ray, i < 3 ? "origin" : "direction", i % 3)->valuedouble);
    g_assert_true(cJSON_IsNumber(rl_json_at(row, "tlas")));
    bool hit = rl_number_at(ray, "hit_t") >= 0;
    g_assert_cmpstr(rl_json_text_at(row, "result"), ==, hit ? "hit" : "miss");
    if (hit)
        rl_expect_fields(row, ray, "t=hit_t instance geometry primitive hit_kind");
    const cJSON *parent = rl_json_at(row, "parent"), *parent_id = rl_json_at(ray, "parent_id");
    g_assert_true(cJSON_IsNumber(parent) ==
                  (cJSON_IsNumber(parent_id) && parent_id->valuedouble != UINT32_MAX));
    if (cJSON_IsNumber(parent))
        rl_expect_fields(ray, rl_item_at(pixel, "rays", parent->valueint), "parent_id=dynamic_id");
}

static void check_pixels(const char *path, const cJSON *dispatch) {
    g_autofree char *index = g_strdup_printf("%g", rl_number_at(dispatch, "index"));
    g_autoptr(cJSON) launches = rl_cli_json("list", path, "coordinates", "--dispatch", index);
    g_autoptr(cJSON) rays = rl_cli_json("list", path, "rays", "--dispatch", index);
    g_assert_cmpint(cJSON_GetArraySize(rays), ==, rl_number_at(dispatch, "rays"));
    const cJSON *pixel, *ray;
    cJSON_ArrayForEach(pixel, rl_json_at(dispatch, "sample_pixels")) {
        const cJSON *launch = first_row_at(launches, pixel), *row = first_row_at(rays, pixel);
        rl_expect_fields(
            launch, pixel,
            "loop_count=loop_iterations instance_intersections any_hit_calls=any_hits");
        g_assert_cmpint(rl_number_at(launch, "rays"), ==, length_of(pixel, "rays"));
        cJSON_ArrayForEach(ray, rl_json_at(pixel, "rays")) {
            check_ray(row, ray, pixel);
            row = row->next;
        }
    }
}

static void check_dispatches(const char *path, const cJSON *info, const cJSON *expected) {
    static const char *const calls[2][3] = {{"vkCmdTraceRays", "vkCmdDispatch", "vkCmdDraw"},
                                            {"DispatchRays", "Dispatch", "Draw"}};
    bool directx = g_str_has_prefix(rl_json_text_at(expected, "api"), "DirectX");
    int damaged = 0;
    g_assert_cmpint(length_of(info, "dispatches"), ==, length_of(expected, "dispatches"));
    for (int i = 0; i < length_of(expected, "dispatches"); i++) {
        const cJSON *ours = rl_item_at(info, "dispatches", i);
        const cJSON *dispatch = rl_item_at(expected, "dispatches", i);
        const char *api = rl_json_text_at(ours, "api");
        rl_expect_fields(ours, dispatch, "dimensions marker=user_marker");
        g_assert_true(g_str_has_prefix(api, calls[directx][(int)rl_number_at(dispatch, "type")]) ||
                      (directx && g_str_equal(api, "ExecuteIndirect")));
        g_assert_cmpstr(rl_json_text_at(ours, "counters"), ==, "measured");
        g_assert_true((rl_json_text_at(ours, "incomplete") != NULL) ==
                      is_true(dispatch, "has_errors"));
        damaged += is_true(dispatch, "has_errors") && !is_true(dispatch, "incomplete");
        if (is_true(dispatch, "has_errors")) { /* RRA shows none of it; we keep what is there. */
            g_assert_cmpfloat(rl_number_at(ours, "rays"), >, 0);
            continue;
        }
        rl_expect_fields(
            ours, dispatch,
            "rays loop_count=loop_iterations instance_intersections invocations.raygen "
            "invocations.closest_hit invocations.any_hit invocations.intersection "
            "invocations.miss");
        check_pixels(path, dispatch);
    }
    g_assert_cmpint(length_of(info, "warnings"), ==, damaged);
}

static void check_fixture(const char *path, const cJSON *expected) {
    g_autoptr(cJSON) info = rl_cli_json("info", path);
    rl_expect_fields(rl_json_at(info, "summary"), rl_json_at(expected, "summary"),
                     "total_tlases=tlas_count total_blases=blas_count total_memory=total_bytes "
                     "tlas_memory=tlas_bytes blas_memory=blas_bytes "
                     "missing_blas_addresses=missing_blas_count");
    check_system(rl_json_at(info, "system"), expected);
    check_tlases(path, info, expected);
    check_blases(path, info, expected);
    check_dispatches(path, info, expected);
}

static void test_figures(void) {
    rl_for_each_fixture(check_fixture);
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/rra/fixtures/figures", test_figures);
    return g_test_run();
}
