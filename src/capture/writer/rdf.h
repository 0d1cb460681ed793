/* The fixed facts of the RDF container, for its writer and its reader. */
#pragma once

#define RL_RDF_MAGIC "AMD_RDF "
#define RL_RDF_OLD_MAGIC "RTA_DATA"

enum {
    RL_RDF_VERSION = 3,
    RL_RDF_MAGIC_SIZE = 8,
    RL_RDF_HEADER_SIZE = 32,
    RL_RDF_ENTRY_SIZE = 64,
    RL_RDF_ID_SIZE = 16,
};

typedef enum { RL_RDF_STORED, RL_RDF_ZSTD } RlRdfCompression;
