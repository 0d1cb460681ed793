/* Models as files, through raylens-cli and its helper program. */
#include "load/import/models.h"

#include <glib/gstdio.h>
#include <raylens/writer.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#define OBJ_TRIANGLE "v 0 0 0\nv 1.5 0 0\nv 0 2.5 0\nf 1 2 3\n"

static const char FBX[] =
    "; FBX 7.4.0 project file\n"
    "FBXHeaderExtension:  {\n FBXHeaderVersion: 1003\n FBXVersion: 7400\n}\n"
    "GlobalSettings:  {\n Version: 1000\n Properties70:  {\n"
    "  P: \"UpAxis\", \"int\", \"Integer\", \"\",2\n"
    "  P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",2.54\n }\n}\n"
    "Objects:  {\n"
    " Geometry: 1, \"Geometry::Tile\", \"Mesh\" {\n"
    "  Vertices: *12 {\n a: 0,0,0,1.5,0,0,1.5,0.5,0,0,0.5,0\n }\n"
    "  PolygonVertexIndex: *4 {\n a: 0,1,2,-4\n }\n }\n"
    " Model: 2, \"Model::Near\", \"Mesh\" {\n Version: 232\n }\n"
    " Model: 3, \"Model::Far\", \"Mesh\" {\n Version: 232\n Properties70:  {\n"
    "  P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",0,2,0\n }\n }\n"
    " Model: 4, \"Model::Eye\", \"Camera\" {\n Version: 232\n Properties70:  {\n"
    "  P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",1,1,9\n"
    "  P: \"Lcl Rotation\", \"Lcl Rotation\", \"\", \"A\",0,90,0\n }\n }\n"
    " NodeAttribute: 5, \"NodeAttribute::Eye\", \"Camera\" {\n Properties70:  {\n"
    "  P: \"FieldOfView\", \"FieldOfView\", \"\", \"A\",90\n"
    "  P: \"AspectWidth\", \"double\", \"Number\", \"\",200\n"
    "  P: \"AspectHeight\", \"double\", \"Number\", \"\",100\n }\n }\n}\n"
    "Connections:  {\n C: \"OO\",2,0\n C: \"OO\",3,0\n C: \"OO\",4,0\n C: \"OO\",1,2\n"
    " C: \"OO\",1,3\n C: \"OO\",5,4\n}\n";

/* Each reaches from the origin to (1.5, 2.5, 0). */
static char *text_model(const char *extension) {
    if (strcmp(extension, "obj") == 0)
        return g_strdup(OBJ_TRIANGLE);
    if (strcmp(extension, "fbx") == 0)
        return g_strdup(FBX);
    if (strcmp(extension, "ply") == 0)
        return g_strdup("ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\n"
                        "property float y\nproperty float z\nelement face 1\n"
                        "property list uchar int vertex_indices\nend_header\n"
                        "0 0 0\n1.5 0 0\n0 2.5 0\n3 0 1 2\n");
    if (strcmp(extension, "stl") == 0)
        return g_strdup("solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1.5 0 0\n"
                        "vertex 0 2.5 0\nendloop\nendfacet\nendsolid a\n");
    RlTestGltf gltf = rl_test_gltf_triangle();
    return rl_test_gltf_embedded(
        &gltf,
        "'nodes':[{'mesh':0,'scale':[1.5,2.5,1]}],'meshes':[{'primitives':[{" RL_TEST_POSITIONS
        "}]}]");
}

static const char *const EXTENSIONS[] = {"gltf", "obj", "fbx", "ply", "stl"};

static RlCapture *import_text(const char *name, const char *text, gssize size) {
    g_autofree char *path = rl_test_write(name, text, size);
    return rl_test_import(path, "--passes", "none");
}

static void assert_usual_bounds(const char *name, const char *text, gssize size) {
    g_autoptr(RlCapture) capture = import_text(name, text, size);
    rl_assert_floats(capture->tlases[0]->base.bounds.min, 0, 0, 0);
    rl_assert_floats(capture->tlases[0]->base.bounds.max, 1.5F, 2.5F, 0);
}

static void assert_fails(const char *name, const char *text, const char *cause) {
    g_autofree char *path = text ? rl_test_write(name, text, -1) : rl_test_path(name);
    g_autofree char *output = rl_test_path("never.rlcap");
    g_auto(RlTestRun) run = rl_test_cli("import", path, "-o", output);
    g_assert_cmpint(run.status, ==, 2);
    rl_assert_contains(run.err, name);
    rl_assert_contains(run.err, cause);
    g_assert_false(g_file_test(output, G_FILE_TEST_EXISTS));
}

static void test_text_reads_as_windows_saves_it(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(EXTENSIONS); i++) {
        g_autofree char *clean = text_model(EXTENSIONS[i]);
        g_autofree char *upper = g_ascii_strup(EXTENSIONS[i], -1);
        g_autofree char *name = g_strconcat("my 模型 \xff\xe9 100%.", upper, NULL);
        g_autoptr(GString) text = g_string_new(clean);
        g_string_replace(text, "\n", "\r\n", 0);
        g_string_prepend(text, "\xef\xbb\xbf");
        assert_usual_bounds(name, text->str, -1);
        gsize size;
        g_autofree char *wide = g_convert(text->str, -1, "UTF-16LE", "UTF-8", NULL, &size, NULL);
        assert_usual_bounds(name, wide, (gssize)size);
        g_autofree char *unmarked = g_strconcat("unmarked.", EXTENSIONS[i], NULL);
        g_free(rl_test_write(unmarked, wide + 2, (gssize)size - 2));
        assert_fails(unmarked, NULL, "UTF-16 with a byte-order mark");
    }
}

static void test_a_legacy_encoding_spoils_only_names(void) {
    g_autoptr(RlCapture) capture =
        import_text("latin.obj", "# \xa9 M\xfcller\ng W\xfcrfel\n" OBJ_TRIANGLE, -1);
    rl_assert_floats(capture->tlases[0]->base.bounds.max, 1.5F, 2.5F, 0);
    rl_assert_contains(capture->blases[0]->geometries[0].name, "W\uFFFDrfel");
}

static void test_binary_is_never_decoded(void) {
    static const char *const marks[] = {"\xff\xfe", "\xfe\xff", "\xef\xbb\xbf"};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        char stl[84 + 50] = {[80] = 1};
        g_strlcpy(stl, marks[i], 80);
        memcpy(stl + 96, (float[9]){0, 0, 0, 1.5F, 0, 0, 0, 2.5F, 0}, sizeof(float[9]));
        assert_usual_bounds("marked.stl", stl, sizeof stl);
    }
}

static void test_a_decimal_comma_locale_changes_nothing(void) {
    g_autofree char *source = rl_test_write(
        "numbers",
        "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n", -1);
    g_autofree char *locale = rl_test_path("de_DE");
    g_auto(RlTestRun) made =
        rl_test_run((const char *[]){"localedef", "-c", "-i", source, locale, NULL}, NULL);
    g_assert_cmpint(made.status, <=, 1); /* It warns of the categories that are left out. */
    g_setenv("LOCPATH", rl_test_folder(), TRUE);
    g_setenv("LC_ALL", "de_DE", TRUE);
    g_auto(RlTestRun) point = rl_test_run((const char *[]){"locale", "decimal_point", NULL}, NULL);
    g_assert_cmpstr(point.out, ==, ",\n");
    for (size_t i = 0; i < G_N_ELEMENTS(EXTENSIONS); i++) {
        g_autofree char *text = text_model(EXTENSIONS[i]);
        g_autofree char *name = g_strconcat("Würfel.", EXTENSIONS[i], NULL);
        g_autofree char *path = rl_test_write(name, text, -1);
        g_autoptr(RlCapture) capture =
            rl_test_import(path, "--size", "2x2", "--camera", "0.5,0.25,4:0,0,0");
        rl_assert_floats(capture->tlases[0]->base.bounds.max, 1.5F, 2.5F, 0);
        rl_assert_floats(capture->dispatches[0].camera.eye, 0.5F, 0.25F, 4);
    }
    g_unsetenv("LC_ALL");
    g_unsetenv("LOCPATH");
}

static void test_fbx_keeps_instances_names_and_camera(void) {
    g_autofree char *path = rl_test_write("tiles.fbx", FBX, -1);
    g_autoptr(RlCapture) capture = rl_test_import(path, "--passes", "primary", "--size", "4x2");
    g_assert_cmpuint(capture->warnings->len, ==, 0);
    g_assert_cmpuint(capture->blas_count, ==, 1);
    g_assert_cmpstr(capture->blases[0]->base.name, ==, "Tile");
    g_assert_cmpuint(capture->blases[0]->primitive_count, ==, 2);
    g_assert_cmpuint(capture->tlases[0]->instance_count, ==, 2);
    g_assert_cmpstr(rl_tlas_instance_name(capture->tlases[0], 1), ==, "Far");
    const RlCamera *camera = &capture->dispatches[0].camera;
    rl_assert_floats(camera->eye, 1, 1, 9);
    rl_assert_floats(camera->target, 1, 1, 0);
    rl_assert_floats(&camera->vertical_fov, 2 * atanf(0.5F));
}

static void test_obj_may_be_untidy(void) {
    assert_usual_bounds("untidy.obj",
                        "# a fin\n  v 9 9 9\nv .0 -.0 0 # origin\n\n\tv 1,5 \\\n0 0 1 1 1 1\n"
                        "v 0 2.5 0 1\n f 2 3 -1 # 1\n",
                        -1);
    assert_fails("short.obj", "v 0 0 0\nv 1 0\n" OBJ_TRIANGLE, "line 2 ends where a coordinate");
}

static void test_obj_materials_are_optional(void) {
    static const char model[] = "mtllib Mats\\Glass.MTL\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
                                "o frame\nusemtl wood\nf 1 2 3\ng pane\nusemtl glass\nf 3 2 1\n";
    g_autoptr(RlCapture) without = import_text("window.obj", model, -1);
    g_assert_cmpuint(without->warnings->len, ==, 1);
    rl_assert_contains((char *)without->warnings->pdata[0], "Glass.MTL is left out");
    g_assert_cmpuint(without->blases[0]->primitive_count, ==, 2);

    g_autofree char *folder = rl_test_path("mats");
    g_assert_cmpint(g_mkdir(folder, 0700), ==, 0);
    g_free(rl_test_write("mats/glass.mtl",
                         "\xef\xbb\xbfnewmtl glass\r\n\td 0.25\r\nnewmtl wood\r\nKd 1 0 0\r\n",
                         -1));
    g_autoptr(RlCapture) with = import_text("window.obj", model, -1);
    g_assert_cmpuint(with->warnings->len, ==, 0);
    const RlGeometry *geometries = with->blases[0]->geometries;
    g_assert_cmpuint(with->blases[0]->geometry_count, ==, 2);
    g_assert_cmpstr(geometries[0].name, ==, "frame");
    g_assert_cmphex(geometries[0].color, ==, 0xffff0000);
    g_assert_cmpuint(geometries[0].flags, ==, RL_GEOMETRY_OPAQUE);
    g_assert_cmpuint(geometries[1].flags, ==, 0);
}

static char *gltf_with_buffer(const char *name, const char *uri) {
    RlTestGltf gltf = rl_test_gltf_triangle();
    return rl_test_gltf_external(&gltf, RL_TEST_MESH(RL_TEST_POSITIONS), name, uri);
}

static void test_buffers_are_found_however_they_are_spelled(void) {
    static const char *const cases[][2] = {{"a 模.bin", "a%20%E6%A8%A1.bin"},
                                           {"b 模.bin", "b 模.bin"},
                                           {"50%.bin", "50%.bin"},
                                           {"c\xe9.bin", "c%E9.bin"},
                                           {"d.bin", ".\\\\D.BIN"},
                                           {" e.bin", "%20e.bin"},
                                           {"f.bin", " f.bin "},
                                           {"Wu\xcc\x88rfel.bin", "WÜRFEL.bin"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *json = gltf_with_buffer(cases[i][0], cases[i][1]);
        g_autoptr(RlCapture) capture = import_text("model.gltf", json, -1);
        rl_assert_floats(capture->tlases[0]->base.bounds.max, 1, 1, 0);
    }
}

static void test_devices_pipes_and_urls_are_never_opened(void) {
    g_autofree char *pipe = rl_test_path("pipe.stl");
    g_autofree char *link = rl_test_path("link");
    g_assert_true(mkfifo(pipe, 0600) == 0 && symlink(pipe, link) == 0);
    int watcher = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    g_assert_cmpint(inotify_add_watch(watcher, pipe, IN_OPEN), >=, 0);
    g_free(gltf_with_buffer("../real.bin", ""));
    g_autofree char *real = rl_test_path("../real.bin");
    g_autofree char *url = g_filename_to_uri(real, NULL, NULL);
    const char *const cases[][2] = {{"pipe.stl", "not a regular file"},
                                    {"link", "not a regular file"},
                                    {url, "it is a URL"},
                                    {"absent.bin", "absent.bin"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *json = gltf_with_buffer(NULL, cases[i][0]);
        assert_fails("model.gltf", json, cases[i][1]);
        g_autofree char *obj = g_strdup_printf("mtllib %s\n" OBJ_TRIANGLE, cases[i][0]);
        g_autoptr(RlCapture) capture = import_text("model.obj", obj, -1);
        g_assert_cmpuint(capture->warnings->len, ==, 1);
        rl_assert_contains((char *)capture->warnings->pdata[0], cases[i][1]);

        g_autofree char *material = g_strdup_printf("newmtl leaf\nmap_d %s\n", cases[i][0]);
        g_free(rl_test_write("leaf.mtl", material, -1));
        g_autoptr(RlCapture) leaf = import_text(
            "leaf.obj", "mtllib leaf.mtl\nv 0 0 0\nvt 0 0\nusemtl leaf\nf 1/1 1/1 1/1\n", -1);
        g_assert_cmpuint(leaf->warnings->len, ==, 1);
        rl_assert_contains((char *)leaf->warnings->pdata[0], cases[i][1]);
    }
    assert_fails("pipe.stl", NULL, "not a regular file");
    char events[256];
    g_assert_cmpint(read(watcher, events, sizeof events), ==, -1);
    close(watcher);
}

static void test_other_files_are_named_with_the_cause(void) {
    assert_fails("absent.glb", NULL, "No such file");
    assert_fails("empty.obj", "", "the file is empty");
    assert_fails("notes.txt", "Buy milk.\n", "not a capture (.rlcap, .rra) or a model");
    assert_fails("notes.fbx", "Buy milk.\n", "cannot read it as FBX");
    assert_fails("cloud.obj", "v 0 0 0\nv 1 1 1\nv 2 2 2\n", "only points or lines");
    assert_fails("range.obj", "v 0 0 0\nv 1 1 1\nf 1 2 3\n", "out of range");
}

static void test_an_unreadable_fbx_mesh_is_not_dropped_in_silence(void) {
    g_autoptr(GString) text = g_string_new(FBX);
    g_string_replace(
        text, " Model: 2,",
        " Geometry: 6, \"Geometry::Torn\", \"Mesh\" {\n  Vertices: *3 {\n a: 0,0,0\n }\n"
        "  PolygonVertexIndex: *3 {\n a: 0,1,-3\n }\n }\n Model: 2,",
        1);
    g_string_replace(text, "\"OO\",1,3", "\"OO\",6,3", 1);
    g_autoptr(RlCapture) capture = import_text("torn.fbx", text->str, -1);
    g_assert_cmpuint(capture->tlases[0]->instance_count, ==, 1);
    g_assert_cmpuint(capture->warnings->len, ==, 1);
    rl_assert_contains((char *)capture->warnings->pdata[0], "Part of the model is left out");
}

static void test_lfs_pointers_are_named(void) {
    static const char pointer[] =
        "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";
    static const char *const names[] = {"a.glb", "a.obj", "a.stl", "a.fbx", "a.rlcap", "a.rra"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = rl_test_write(names[i], pointer, -1);
        g_auto(RlTestRun) run = rl_test_cli("info", path);
        g_assert_cmpint(run.status, ==, 2);
        rl_assert_contains(run.err, names[i]);
        rl_assert_contains(run.err, "it is a Git LFS pointer");
    }
    g_autofree char *json = gltf_with_buffer(NULL, "a.glb");
    assert_fails("model.gltf", json, "a.glb: it is a Git LFS pointer");
}

static void assert_kept(const char *command, const char *model, const char *name) {
    g_autofree char *input = rl_test_path(model), *output = rl_test_path(name);
    g_autofree char *before = NULL, *after = NULL;
    gsize sizes[2];
    g_assert_true(g_file_get_contents(output, &before, &sizes[0], NULL));
    g_auto(RlTestRun) run = rl_test_cli(command, input, "-o", output);
    g_assert_cmpint(run.status, ==, 2);
    rl_assert_contains(run.err, "refusing to overwrite a file that");
    g_assert_true(g_file_get_contents(output, &after, &sizes[1], NULL));
    g_assert_cmpmem(before, sizes[0], after, sizes[1]);
}

/* Colour textures are never read, and are the model's all the same. */
static void test_output_never_replaces_a_part_of_the_model(void) {
    RlTestGltf gltf = rl_test_gltf_triangle();
    g_autofree char *json = rl_test_gltf_external(
        &gltf, RL_TEST_MESH(RL_TEST_POSITIONS) ",'images':[{'uri':'my%20bark.png'}]", "data.glb",
        "data.glb");
    g_free(rl_test_write("tree.gltf", json, -1));
    g_free(rl_test_write("my bark.png", "pixels", -1));
    g_free(rl_test_write("tree.obj", "mtllib tree.mtl\nusemtl bark\n" OBJ_TRIANGLE, -1));
    g_free(rl_test_write("tree.mtl", "newmtl bark\nmap_Kd C:\\art\\My Bark.png\n", -1));
    g_autofree char *plain = text_model("ply");
    g_autoptr(GString) ply = g_string_new(plain);
    g_string_replace(ply, "element vertex", "comment TextureFile my bark.png\nelement vertex", 1);
    g_free(rl_test_write("tree.ply", ply->str, -1));
    g_autoptr(GString) fbx = g_string_new(FBX);
    g_string_replace(
        fbx, " Model: 2,",
        " Texture: 9, \"Texture::\", \"\" {\n FileName: \"D:/art/my bark.png\"\n }\n Model: 2,", 1);
    g_free(rl_test_write("tree.fbx", fbx->str, -1));
    g_autofree char *folder = rl_test_path("mats");
    g_assert_cmpint(g_mkdir(folder, 0700), ==, 0);
    g_free(rl_test_write("bush.obj", "mtllib mats/bush.mtl\nusemtl twig\n" OBJ_TRIANGLE, -1));
    g_free(rl_test_write("mats/bush.mtl", "newmtl twig\nmap_Kd twig.png\n", -1));
    g_free(rl_test_write("mats/twig.png", "pixels", -1));
    assert_kept("render", "bush.obj", "mats/twig.png");
    assert_kept("render", "tree.fbx", "my bark.png");
    assert_kept("import", "tree.gltf", "data.glb");
    assert_kept("export", "tree.gltf", "data.glb");
    assert_kept("whatif", "tree.gltf", "data.glb");
    assert_kept("import", "tree.obj", "tree.mtl");
    assert_kept("render", "tree.gltf", "my bark.png");
    assert_kept("render", "tree.obj", "my bark.png");
    assert_kept("render", "tree.ply", "my bark.png");
}

static void test_a_capture_holds_no_folders(void) {
    g_free(rl_test_write("leaf.mtl", "newmtl leaf\nmap_d C:\\Users\\ada\\leaf.png\n", -1));
    g_autoptr(RlCapture) leaf = import_text(
        "leaf.obj", "mtllib leaf.mtl\nv 0 0 0\nvt 0 0\nusemtl leaf\nf 1/1 1/1 1/1\n", -1);
    rl_assert_contains((char *)leaf->warnings->pdata[0], "The alpha texture leaf.png is left out");
    g_autoptr(RlCapture) fin =
        import_text("fin.obj", "mtllib /home/ada/paint.mtl\n" OBJ_TRIANGLE, -1);
    rl_assert_contains((char *)fin->warnings->pdata[0], "The material file paint.mtl is left out");
}

static void test_errors_name_the_capture(void) {
    g_autofree char *path = rl_test_path("bare.rlcap"), *glb = rl_test_path("out.glb");
    g_autofree char *png = rl_test_path("out.png"), *nowhere = rl_test_path("absent/out.rra");
    g_autofree char *rays = rl_test_write("rays.csv", "ox,oy,oz,dx,dy,dz\n0,0,0,0,0,1\n", -1);
    g_assert_true(rl_writer_finish(rl_writer_open(path, NULL), NULL));
    const char *const commands[][5] = {{"export", path, "-o", glb},
                                       {"render", path, "-o", png},
                                       {"trace", path, "--rays", rays},
                                       {"list", path, "instances"}};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_auto(RlTestRun) run = rl_test_run_cli(commands[i]);
        g_assert_cmpint(run.status, ==, 2);
        rl_assert_contains(run.err, "bare.rlcap: ");
    }
    g_autofree char *model = rl_test_write("fin.obj", OBJ_TRIANGLE, -1);
    g_auto(RlTestRun) run = rl_test_cli("export", model, "-o", nowhere);
    rl_assert_contains(run.err, "out.rra: ");
    g_assert_null(strstr(run.err, "fin.obj"));
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/model-files/windows-text", test_text_reads_as_windows_saves_it);
    g_test_add_func("/model-files/legacy-encoding", test_a_legacy_encoding_spoils_only_names);
    g_test_add_func("/model-files/binary", test_binary_is_never_decoded);
    g_test_add_func("/model-files/locale", test_a_decimal_comma_locale_changes_nothing);
    g_test_add_func("/model-files/fbx", test_fbx_keeps_instances_names_and_camera);
    g_test_add_func("/model-files/untidy-obj", test_obj_may_be_untidy);
    g_test_add_func("/model-files/obj-materials", test_obj_materials_are_optional);
    g_test_add_func("/model-files/buffer-names", test_buffers_are_found_however_they_are_spelled);
    g_test_add_func("/model-files/special-files", test_devices_pipes_and_urls_are_never_opened);
    g_test_add_func("/model-files/other-files", test_other_files_are_named_with_the_cause);
    g_test_add_func("/model-files/fbx-loss", test_an_unreadable_fbx_mesh_is_not_dropped_in_silence);
    g_test_add_func("/model-files/lfs", test_lfs_pointers_are_named);
    g_test_add_func("/model-files/output", test_output_never_replaces_a_part_of_the_model);
    g_test_add_func("/model-files/folders", test_a_capture_holds_no_folders);
    g_test_add_func("/model-files/named-errors", test_errors_name_the_capture);
    return g_test_run();
}
