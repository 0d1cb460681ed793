#include "load/formats/rra/leaf.h"

#include "load/formats/reader.h"
#include "load/formats/rra/walk.h"

enum { PACKET_BITS = 1024, PAIR_BITS = 29, GEOMETRY_MASK = 0xFFFFFF };

static void read_triangle(const uint8_t *node, size_t which, bool paired, RlRraPrimitive *out) {
    static const size_t vertices[2][3] = {{0, 1, 2}, {1, 3, 2}};
    /* Pairing turns a triangle so that it shares an edge; two bits say where corner 1 went. */
    size_t second = node[60 + which] & 3U, third = node[60 + which] >> 2 & 3U;
    if (!paired || second > 2 || third != (second + 1) % 3)
        second = 1;
    out->geometry = rl_load_u32(node + 48) & GEOMETRY_MASK;
    out->primitive = rl_load_u32(node + 52 + which * 4);
    for (size_t corner = 0; corner < 3; corner++)
        rl_load_floats(node + vertices[which & 1][(second + 2 + corner) % 3] * 12,
                       out->values + corner * 3, 3);
}

static void read_node(const RlRraHeader *header, const uint8_t *node, uint32_t type,
                      RlRraLeaf *leaf) {
    leaf->count = type == RL_RRA_NODE_PAIR ? 2 : 1;
    if (type != RL_RRA_NODE_PROCEDURAL) {
        for (size_t i = 0; i < leaf->count; i++)
            read_triangle(node, i, header->info & RL_RRA_INFO_COMPRESSION, &leaf->primitives[i]);
        return;
    }
    /* AMD's drivers put the index at 56. RADV puts it at 52, and leaves 56 zero. */
    RlRraPrimitive *box = &leaf->primitives[0];
    box->geometry = rl_load_u32(node + 48) & GEOMETRY_MASK;
    box->primitive = rl_load_u32(node + (rl_load_u32(node + 56) ? 56 : 52));
    rl_load_floats(node, box->values, 6);
}

typedef struct {
    uint8_t bytes[RL_RRA_NODE_SIZE + 8]; /* Padded, so that any field is one load. */
    bool overrun;
    int pairs, trailing_zeros;
    int widths[3], vertex_start;
    uint32_t shared[3];
    int index_start; /* Primitive indices run up from here, and geometry indices down. */
    int first_geometry_width, geometry_width, first_primitive_width, primitive_width;
} Packet;

static uint32_t field(Packet *packet, int position, int width) {
    if (position < 0 || width < 0 || position + width > PACKET_BITS) {
        packet->overrun = true;
        return 0;
    }
    uint64_t bits = rl_load_u64(packet->bytes + position / 8) >> position % 8;
    return (uint32_t)(bits & ((UINT64_C(1) << width) - 1));
}

static bool open_packet(const RlRraStructure *structure, uint32_t pointer, Packet *packet,
                        GError **error) {
    const uint8_t *bytes = rl_rra_node_bytes(structure, pointer, RL_RRA_NODE_SIZE, error);
    if (!bytes)
        return false;
    *packet = (Packet){0};
    memcpy(packet->bytes, bytes, RL_RRA_NODE_SIZE);
    packet->trailing_zeros = (int)field(packet, 15, 5);
    packet->first_geometry_width = (int)field(packet, 20, 4) * 2;
    packet->geometry_width = (int)field(packet, 24, 4) * 2;
    packet->pairs = (int)field(packet, 28, 3) + 1;
    packet->first_primitive_width = (int)field(packet, 32, 5);
    packet->primitive_width = (int)field(packet, 37, 5);
    packet->index_start = (int)field(packet, 42, 10);
    if (structure->header->geometry_type != 0)
        return true;
    if (field(packet, 31, 1))
        return rl_fail(error, RL_ERROR_FORMAT,
                       "the packet 0x%x has vertex format 1, and only 0 (float) is supported",
                       pointer);
    packet->vertex_start = 52;
    for (int axis = 0; axis < 3; axis++) {
        packet->widths[axis] = (int)field(packet, axis * 5, 5) + 1;
        int shared_width = 32 - packet->trailing_zeros - packet->widths[axis];
        uint32_t shared = field(packet, packet->vertex_start, shared_width);
        packet->shared[axis] = shared_width > 0 ? shared << (32 - shared_width) : 0;
        packet->vertex_start += shared_width;
    }
    return true;
}

/* A later index that is narrower than the first borrows the first's high bits. */
static uint32_t later_index(uint32_t first, int first_width, uint32_t own, int width) {
    return width < first_width ? first >> width << width | own : own;
}

static void read_indices(Packet *packet, int triangle, RlRraPrimitive *out) {
    int geometries = packet->index_start - packet->first_geometry_width;
    int primitives = packet->index_start + packet->first_primitive_width;
    out->geometry = field(packet, geometries, packet->first_geometry_width);
    out->primitive = field(packet, packet->index_start, packet->first_primitive_width);
    if (triangle == 0)
        return;
    int width = packet->geometry_width;
    out->geometry = later_index(out->geometry, packet->first_geometry_width,
                                field(packet, geometries - triangle * width, width), width);
    width = packet->primitive_width;
    out->primitive = later_index(out->primitive, packet->first_primitive_width,
                                 field(packet, primitives + (triangle - 1) * width, width), width);
}

/* `vertices` has 4 bits for each corner. */
static void read_corners(Packet *packet, uint32_t vertices, float values[9]) {
    int stride = packet->widths[0] + packet->widths[1] + packet->widths[2];
    for (int corner = 0; corner < 3; corner++) {
        int position = packet->vertex_start + (int)(vertices >> corner * 4 & 15) * stride;
        for (int axis = 0; axis < 3; axis++) {
            uint32_t own = field(packet, position, packet->widths[axis]);
            *values++ = rl_float_from_bits(packet->shared[axis] | own << packet->trailing_zeros);
            position += packet->widths[axis];
        }
    }
}

static void read_pair(Packet *packet, int pair, uint32_t bits, bool procedural, RlRraLeaf *leaf) {
    RlRraPrimitive *first = &leaf->primitives[leaf->count++];
    read_indices(packet, pair * 2, first);
    if (procedural) {
        for (int i = 0; i < 6; i++)
            first->values[i] = rl_float_from_bits(field(packet, 52 + i * 32, 32));
        return;
    }
    read_corners(packet, bits >> 17, first->values);
    if (bits >> 3 & 0xFFF) {
        RlRraPrimitive *second = &leaf->primitives[leaf->count++];
        read_indices(packet, pair * 2 + 1, second);
        read_corners(packet, bits >> 3, second->values);
    }
}

static bool read_packets(const RlRraStructure *structure, uint32_t start, RlRraLeaf *leaf,
                         GError **error) {
    uint32_t pointer = start;
    int pair = (int)((pointer & 3) | (pointer & 8) >> 1);
    Packet packet;
    if (!open_packet(structure, pointer, &packet, error))
        return false;
    for (leaf->count = 0; leaf->count + 2 <= RL_RRA_MAX_LEAF_PRIMITIVES;) {
        uint32_t bits = field(&packet, PACKET_BITS - PAIR_BITS * (pair + 1), PAIR_BITS);
        bool procedural = (bits >> 17 & 0xFF) == 0xFF;
        if (pair >= packet.pairs || procedural != (structure->header->geometry_type != 0))
            return rl_fail(error, RL_ERROR_FORMAT, "the packet 0x%x has no pair %d of %s", pointer,
                           pair, structure->header->geometry_type ? "boxes" : "triangles");
        read_pair(&packet, pair, bits, procedural, leaf);
        if (packet.overrun)
            return rl_fail(error, RL_ERROR_FORMAT, "the fields of the packet 0x%x do not fit in it",
                           pointer);
        if (bits & 1)
            return true;
        if (++pair == packet.pairs) {
            pair = 0;
            pointer = (pointer & ~15U) + 16;
            if (!open_packet(structure, pointer, &packet, error))
                return false;
        }
    }
    return rl_fail(error, RL_ERROR_FORMAT, "the leaf 0x%x does not end within %d primitives", start,
                   RL_RRA_MAX_LEAF_PRIMITIVES);
}

bool rl_rra_leaf_read(const RlRraStructure *structure, uint32_t pointer, RlRraLeaf *leaf,
                      GError **error) {
    const RlRraHeader *header = structure->header;
    if (rl_rra_header_is_wide(header))
        return read_packets(structure, pointer, leaf, error);
    const uint8_t *node = rl_rra_node_bytes(structure, pointer, RL_RRA_SMALL_NODE_SIZE, error);
    if (node)
        read_node(header, node, rl_rra_pointer_type(header, pointer), leaf);
    return node != NULL;
}
