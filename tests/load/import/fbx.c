/* What an FBX scene shows: visibility, levels of detail, skins and blend shapes. */
#include "load/import/models.h"

#include <gio/gio.h>
#include <string.h>

#define ARRAY(name, count, values) name ": *" #count " {\na: " values "\n}\n"
#define OBJECT(kind, id, name, type, body)                                                         \
    kind ": " #id ", '" kind "::" name "', '" type "' {\n" body "}\n"
#define PROPERTIES(list) "Properties70: {\n" list "}\n"
#define MODEL(id, name, type, list)                                                                \
    OBJECT("Model", id, name, type, "Version: 232\n" PROPERTIES(list))
#define VECTOR(name, values) "P: '" name "', 'Vector3D', '', 'A'," values "\n"
#define NUMBER(name, value) "P: '" name "', '" name "', '', 'A'," #value "\n"
#define LINK(from, to) "C: 'OO'," #from "," #to "\n"
/* The unit square, as two triangles with a material each. */
#define SQUARE(id)                                                                                 \
    OBJECT("Geometry", id, "Square", "Mesh",                                                       \
           ARRAY("Vertices", 12, "0,0,0,1,0,0,1,1,0,0,1,0") ARRAY(                                 \
               "PolygonVertexIndex", 6,                                                            \
               "0,1,-3,0,2,-4") "LayerElementMaterial: 0 {\nMappingInformationType: 'ByPolygon'\n" \
                                "ReferenceInformationType: 'IndexToDirect'\n" ARRAY(               \
                                    "Materials", 2,                                                \
                                    "1,0") "}\n"                                                   \
                                           "Layer: 0 {\nLayerElement: {\nType: "                   \
                                           "'LayerElementMaterial'\nTypedIndex: 0\n}\n}\n")
#define CLUSTER(id, count, indices, weights, x)                                                    \
    OBJECT("Deformer", id, "", "Cluster",                                                          \
           ARRAY("Indexes", count, indices) ARRAY("Weights", count, weights)                       \
               ARRAY("Transform", 16, "1,0,0,0,0,1,0,0,0,0,1,0,-" #x ",0,0,1")                     \
                   ARRAY("TransformLink", 16, "1,0,0,0,0,1,0,0,0,0,1,0," #x ",0,0,1"))
#define LIFT(id, z)                                                                                \
    OBJECT("Geometry", id, "", "Shape", ARRAY("Indexes", 1, "3") ARRAY("Vertices", 3, "0,0," #z))
#define CHANNEL(id, percent, count, stops)                                                         \
    OBJECT("Deformer", id, "", "BlendShapeChannel",                                                \
           "DeformPercent: " #percent "\n" ARRAY("FullWeights", count, stops))

static char *join(const char *const *parts) {
    return g_strjoinv("", (char **)parts);
}
#define ALL(...) ((const char *const[]){__VA_ARGS__, NULL})

static RlCapture *import(const char *const *objects, const char *links) {
    g_autofree char *joined = join(objects);
    g_autofree char *text =
        g_strdelimit(g_strdup_printf(RL_TEST_FBX("%s", "%s"), joined, links), "'", '"');
    g_autofree char *path = rl_test_write("scene.fbx", text, -1);
    RlCapture *capture = rl_test_import(path, "--passes", "none");
    g_assert_cmpstr(capture->warnings->len ? capture->warnings->pdata[0] : "", ==, "");
    return capture;
}

static void assert_instances(const RlCapture *capture, const char *expected) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (uint32_t i = 0; i < capture->tlases[0]->instance_count; i++)
        g_string_append_printf(names, "%s%s", i ? " " : "",
                               rl_tlas_instance_name(capture->tlases[0], i));
    g_assert_cmpstr(names->str, ==, expected);
}

/* Where a corner of the square is in the world. The last is in the second material's triangle. */
static const float *corner(const RlCapture *capture, uint32_t instance, size_t number) {
    static float world[3];
    const RlInstance *placed = &capture->tlases[0]->instances[instance];
    const float *corners[3];
    g_assert_true(
        rl_geometry_triangle(&capture->blases[placed->blas]->geometries[number / 3], 0, corners));
    rl_transform_point(placed->transform, corners[MIN(number, 2)], world);
    return world;
}

static void test_hidden_nodes_are_left_out(void) {
    g_autoptr(RlCapture) capture = import(
        ALL(SQUARE(1), MODEL(2, "Shown", "Mesh", NUMBER("Visibility", 1)),
            MODEL(3, "Group", "Null", NUMBER("Visibility", 0) VECTOR("RotationPivot", "1,0,0")),
            MODEL(4, "Child", "Mesh", ""),
            MODEL(5, "Own", "Mesh", NUMBER("Visibility Inheritance", 0)),
            MODEL(6, "Shown", "Mesh", NUMBER("Show", 0)), MODEL(7, "Layered", "Mesh", ""),
            OBJECT("CollectionExclusive", 8, "Proxies", "DisplayLayer",
                   PROPERTIES(NUMBER("Show", 0)))),
        LINK(6, 0) LINK(2, 0) LINK(3, 0) LINK(4, 3) LINK(5, 3) LINK(7, 0) LINK(7, 8) LINK(1, 2)
            LINK(1, 4) LINK(1, 5) LINK(1, 6) LINK(1, 7));
    assert_instances(capture, "Shown Own");
}

static void test_only_the_first_level_of_detail_is_kept(void) {
    g_autoptr(RlCapture) capture = import(
        ALL(SQUARE(1), SQUARE(9), MODEL(2, "Tree", "LodGroup", ""), MODEL(3, "Far", "Null", ""),
            MODEL(4, "Near", "Null", NUMBER("Visibility", 0)), MODEL(5, "Trunk", "Mesh", ""),
            MODEL(6, "Crown", "Mesh", ""), MODEL(7, "Card", "Mesh", "")),
        LINK(2, 0) LINK(4, 2) LINK(3, 2) LINK(5, 4) LINK(6, 4) LINK(7, 3) LINK(1, 5) LINK(1, 6)
            LINK(9, 7));
    assert_instances(capture, "Trunk Crown");
    g_assert_cmpuint(capture->blas_count, ==, 1);
}

/* Both bones have one name. They were bound at x = 1 and x = 2, and have moved by 4 and 8 in z. */
static void test_bones_place_a_skinned_mesh(void) {
    g_autoptr(RlCapture) capture =
        import(ALL(SQUARE(1), MODEL(2, "Body", "Mesh", VECTOR("Lcl Translation", "0,50,0")),
                   MODEL(3, "Bone", "LimbNode", VECTOR("Lcl Translation", "1,0,4")),
                   MODEL(4, "Bone", "LimbNode",
                         VECTOR("Lcl Translation", "1,0,4") NUMBER("Visibility", 0)),
                   OBJECT("Deformer", 5, "", "Skin", ""), CLUSTER(6, 2, "1,2", "1,0.25", 1),
                   CLUSTER(7, 2, "2,3", "0.75,0.5", 2)),
               LINK(2, 0) LINK(3, 0) LINK(4, 3) LINK(1, 2) LINK(5, 1) LINK(6, 5) LINK(7, 5)
                   LINK(3, 6) LINK(4, 7));
    rl_assert_floats(corner(capture, 0, 0), 0, 50, 0); /* No bone holds it. */
    rl_assert_floats(corner(capture, 0, 1), 1, 0, 4);
    rl_assert_floats(corner(capture, 0, 2), 1, 1, 7);
    rl_assert_floats(corner(capture, 0, 3), 0, 1, 8);
}

static void test_geometric_transforms_and_scale_are_not_always_inherited(void) {
    g_autoptr(RlCapture) capture = import(
        ALL(SQUARE(1),
            MODEL(2, "Arm", "Mesh",
                  VECTOR("Lcl Scaling", "2,2,2") VECTOR("GeometricTranslation", "0,0,3")),
            MODEL(3, "Hand", "Mesh", VECTOR("Lcl Translation", "5,0,0") NUMBER("InheritType", 2))),
        LINK(2, 0) LINK(3, 2) LINK(1, 2) LINK(1, 3));
    rl_assert_floats(corner(capture, 0, 2), 2, 2, 6);
    rl_assert_floats(corner(capture, 1, 2), 11, 1, 0);
}

/* Turned a quarter, its own x is the parent's y. It is stretched along its own x all the same. */
static void test_scale_may_be_inherited_by_axis(void) {
    g_autoptr(RlCapture) capture = import(
        ALL(SQUARE(1), MODEL(2, "Arm", "Null", VECTOR("Lcl Scaling", "3,1,1")),
            MODEL(3, "Hand", "Mesh", VECTOR("Lcl Rotation", "0,0,90") NUMBER("InheritType", 0))),
        LINK(2, 0) LINK(3, 2) LINK(1, 3));
    rl_assert_floats(corner(capture, 0, 2), -1, 3, 0);
}

/* A quarter of 8; none of 100; and from 10 at 50% halfway to 30 at 100%. */
static void test_blend_shapes_have_their_weights(void) {
    g_autoptr(RlCapture) capture = import(
        ALL(SQUARE(1), MODEL(2, "Face", "Mesh", ""), OBJECT("Deformer", 3, "", "BlendShape", ""),
            CHANNEL(4, 25, 2, "-50,100"), LIFT(11, 70), LIFT(5, 8), CHANNEL(6, 0, 1, "100"),
            LIFT(7, 100), CHANNEL(8, 75, 2, "50,100"), LIFT(9, 10), LIFT(10, 30)),
        LINK(2, 0) LINK(1, 2) LINK(3, 1) LINK(4, 3) LINK(11, 4) LINK(5, 4) LINK(6, 3) LINK(7, 6)
            LINK(8, 3) LINK(9, 8) LINK(10, 8));
    rl_assert_floats(corner(capture, 0, 2), 1, 1, 0);
    rl_assert_floats(corner(capture, 0, 3), 0, 1, 22);
}

/* Binary files, whose offsets have 4 bytes, or 8 from version 7.5. */
typedef struct {
    GString *bytes;
    size_t word;
} Binary;

static void put(Binary *file, const void *data, size_t size) {
    g_string_append_len(file->bytes, data, (gssize)size);
}

static void put_array(Binary *file, char type, const void *data, uint32_t count, size_t stride) {
    char packed[256];
    gsize read, size;
    g_autoptr(GZlibCompressor) zlib = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB, -1);
    g_converter_convert((GConverter *)zlib, data, count * stride, packed, sizeof packed,
                        G_CONVERTER_INPUT_AT_END, &read, &size, NULL);
    put(file, &type, 1);
    put(file, (uint32_t[]){count, 1, (uint32_t)size}, 12);
    put(file, packed, size);
}

/* Values are separated by commas: a type, and then a text or numbers. In a text, | is the mark
 * between a name and its kind. */
static void put_value(Binary *file, const char *value) {
    double reals[16] = {0};
    int32_t integers[16] = {0};
    uint32_t count = 0;
    for (char *at = (char *)value + 1; *value != 'S' && *at; count++)
        integers[count] = (int32_t)(reals[count] = g_ascii_strtod(at, &at));
    if (g_ascii_islower(*value)) {
        put_array(file, *value, *value == 'd' ? (void *)reals : integers, count,
                  *value == 'd' ? 8 : 4);
        return;
    }
    put(file, value, 1);
    const char *mark = strchr(value, '|');
    if (*value != 'S') {
        put(file, *value == 'D' ? (void *)reals : &(int64_t){integers[0]}, *value == 'I' ? 4 : 8);
        return;
    }
    put(file, &(uint32_t){(uint32_t)strlen(value + 1) + (mark != NULL)}, 4);
    for (const char *at = value + 1; *at; at++)
        put(file, at == mark ? "\0\1" : at, at == mark ? 2 : 1);
}

/* A line is a record's name and values. One that starts with { has children, up to a }. */
static char *write_binary(uint32_t version, const char *lines) {
    static const char zeros[25];
    g_autoptr(GString) bytes = g_string_new_len("Kaydara FBX Binary  \0\x1a", 23);
    Binary file = {bytes, version >= 7500 ? 8 : 4};
    put(&file, &version, 4);
    size_t open[8] = {0}, depth = 0;
    g_auto(GStrv) records = g_strsplit(lines, "\n", -1);
    for (char **line = records; *line; line++) {
        if (**line != '}')
            open[depth++] = bytes->len;
        put(&file, zeros, 3 * file.word + 1);
        if (**line != '}') {
            g_auto(GStrv) values = g_strsplit(*line + (**line == '{'), ",", -1);
            bytes->str[bytes->len - 1] = (char)strlen(values[0]);
            g_string_append(bytes, values[0]);
            size_t first = bytes->len, count = g_strv_length(values) - 1;
            for (size_t i = 1; i <= count; i++)
                put_value(&file, values[i]);
            memcpy(bytes->str + open[depth - 1] + file.word, &count, file.word);
            memcpy(bytes->str + open[depth - 1] + 2 * file.word, &(size_t){bytes->len - first},
                   file.word);
        }
        if (**line != '{')
            memcpy(bytes->str + open[--depth], &bytes->len, file.word);
    }
    put(&file, zeros, sizeof zeros);
    return rl_test_write("binary.fbx", bytes->str, (gssize)bytes->len);
}

static const char BINARY_SCENE[] =
    "{FBXHeaderExtension\nFBXVersion,I7400\n}\n{Objects\n"
    "{Geometry,L1,SFin|Geometry,SMesh\nVertices,d0 0 0 1 0 0 0 1 0\nPolygonVertexIndex,i0 1 -3\n}\n"
    "{Model,L2,SShown|Model,SMesh\nVersion,I232\n}\n"
    "{Model,L3,SHidden|Model,SMesh\nVersion,I232\n{Properties70\nP,SVisibility,SVisibility,S,SA,"
    "D0\n}\n}\n"
    "{Deformer,L4,S|Deformer,SBlendShape\nVersion,I100\n}\n"
    "{Deformer,L5,S|SubDeformer,SBlendShapeChannel\nDeformPercent,D50\n}\n"
    "{Geometry,L6,S|Geometry,SShape\nIndexes,i2\nVertices,d0 0 6\nNormals,d0 0 0\n}\n}\n"
    "{Connections\nC,SOO,L2,L0\nC,SOO,L3,L0\nC,SOO,L1,L2\nC,SOO,L1,L3\nC,SOO,L4,L1\nC,SOO,L5,L4\nC,"
    "SOO,L6,L5\n}";

static void test_binary_files(void) {
    for (uint32_t version = 7400; version <= 7700; version += 300) {
        g_autofree char *path = write_binary(version, BINARY_SCENE);
        g_autoptr(RlCapture) capture = rl_test_import(path, "--passes", "none");
        assert_instances(capture, "Shown");
        rl_assert_floats(corner(capture, 0, 2), 0, 1, 3);
    }
}

static void test_old_versions_say_what_to_export(void) {
    g_autofree char *binary = write_binary(6100, BINARY_SCENE);
    g_autofree char *text = rl_test_write(
        "text.fbx", "; FBX 6.1.0 project file\nFBXHeaderExtension:  {\n FBXVersion: 6100\n}\n", -1);
    for (int i = 0; i < 2; i++) {
        g_auto(RlTestRun) run = rl_test_cli("info", i ? binary : text);
        g_assert_cmpint(run.status, ==, 2);
        rl_assert_contains(run.err,
                           ".fbx: it is FBX 6.1, which is too old; export it as FBX 7.1 or later");
    }
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/fbx/hidden", test_hidden_nodes_are_left_out);
    g_test_add_func("/fbx/levels-of-detail", test_only_the_first_level_of_detail_is_kept);
    g_test_add_func("/fbx/skin", test_bones_place_a_skinned_mesh);
    g_test_add_func("/fbx/inheritance",
                    test_geometric_transforms_and_scale_are_not_always_inherited);
    g_test_add_func("/fbx/scale-by-axis", test_scale_may_be_inherited_by_axis);
    g_test_add_func("/fbx/blend-shapes", test_blend_shapes_have_their_weights);
    g_test_add_func("/fbx/binary", test_binary_files);
    g_test_add_func("/fbx/old-versions", test_old_versions_say_what_to_export);
    return g_test_run();
}
