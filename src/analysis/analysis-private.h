/* The answers that an analysis remembers. For this folder only. */
#pragma once

#include "analysis/launches.h"

#include <pthread.h>

/* One way of counting one dispatch. */
typedef struct {
    pthread_mutex_t computing;
    bool has_totals;
    RlDispatchTotals totals;
    RlLaunchMap *map;
    uint64_t last_used;
} RlCountedDispatch;

typedef struct {
    const RlQuestion *question;
    pthread_mutex_t computing;
    void *value;
} RlAnswer;

struct RlAnalysis {
    RlTracer *tracer;
    RlCapture *capture;

    pthread_mutex_t lock;       /* Guards the next three; held only briefly. */
    RlCountedDispatch *counted; /* Two for each dispatch: recorded, then replayed. */
    uint64_t clock;
    GPtrArray *answers; /* RlAnswer */

    RlRefCount references;
};
