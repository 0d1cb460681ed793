/* The names of shaders and call sites, from each form of debug information. */
#include "capture/layer/spirv/symbols.h"
#include "support/files.h"

#include <vulkan/vulkan_core.h>

/* The shader's file and function, and then each site's. */
static void expect_symbols(const char *module, uint32_t stage, const char *expected) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(module, false, NULL);
    RlShaderSymbols symbols = {0};
    rl_spirv_read_symbols((const uint32_t *)g_mapped_file_get_contents(file),
                          g_mapped_file_get_length(file) / 4, "main", stage, &symbols);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s %s", symbols.file, symbols.function);
    for (const RlSiteSymbols *site = symbols.sites; site < symbols.sites + symbols.site_count;
         site++)
        g_string_append_printf(text, "; %s:%u %s%s%s", site->file, site->line, site->function,
                               site->callers[0] ? " < " : "", site->callers);
    rl_symbols_clear(&symbols);
    g_assert_cmpstr(text->str, ==, expected);
}

static void expect_from_glslang(const char *option, const char *expected) {
    g_autofree char *source = rl_test_source_path("tests/capture/layer/rays/shaders/sites.rgen");
    g_autofree char *module = rl_test_path("sites.spv");
    g_free(rl_test_output_of("glslangValidator", "--target-env", "vulkan1.2", option, source, "-o",
                             module));
    expect_symbols(module, VK_SHADER_STAGE_RAYGEN_BIT_KHR, expected);
}

static void test_glslang(void) {
    static const char with_lines[] =
        "sites.rgen main; sites.rgen:18 main; sites.rgen:19 main; sites.rgen:10 look_away";
    expect_from_glslang("-g", with_lines);
    expect_from_glslang("-gVS", with_lines);
    expect_from_glslang("--quiet", " main; :0 main; :0 main; :0 look_away");
    expect_from_glslang("-g0", " ; :0 ; :0 ; :0 ");
}

static void test_dxc(void) {
    g_autofree char *lines = rl_test_source_path("tests/capture/layer/spirv/dxc/line.spv");
    g_autofree char *scopes = rl_test_source_path("tests/capture/layer/spirv/dxc/vulkan.spv");
    expect_symbols(lines, VK_SHADER_STAGE_RAYGEN_BIT_KHR,
                   "lighting.hlsl main; lighting.hlsl:16 main; common.hlsli:12 main; "
                   "common.hlsli:12 main; lighting.hlsl:21 main; lighting.hlsl:24 main; "
                   "lighting.hlsl:7 Kept");
    expect_symbols(scopes, VK_SHADER_STAGE_RAYGEN_BIT_KHR,
                   "lighting.hlsl main; lighting.hlsl:16 main; "
                   "common.hlsli:12 SunShadow < lighting.hlsl:19; "
                   "common.hlsli:12 SunShadow < lighting.hlsl:20; lighting.hlsl:21 main; "
                   "lighting.hlsl:24 main; lighting.hlsl:7 Kept");
}

static void test_inlined_functions(void) {
    g_autofree char *source =
        rl_test_source_path("tests/capture/layer/spirv/shaders/inlined.spvasm");
    g_autofree char *module = rl_test_path("inlined.spv");
    g_free(rl_test_output_of("spirv-as", source, "-o", module));
    g_autoptr(GString) expected = g_string_new(
        "lighting.hlsl Lighting; common.hlsli:12 Shadow < common.hlsli:12\nlighting.hlsl:88; "
        "lighting.hlsl:88 Lighting; :0 Lighting; :0 Lighting; :0 Shadow < lighting.hlsl:88");
    /* The last site is its own caller, which ends when no further whole place fits. */
    for (size_t i = 1; i < sizeof(RlSiteSymbols){0}.callers / sizeof "lighting.hlsl:88"; i++)
        g_string_append(expected, "\nlighting.hlsl:88");
    expect_symbols(module, VK_SHADER_STAGE_RAYGEN_BIT_KHR, expected->str);
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/symbols/glslang", test_glslang);
    g_test_add_func("/symbols/dxc", test_dxc);
    g_test_add_func("/symbols/inlined", test_inlined_functions);
    return g_test_run();
}
