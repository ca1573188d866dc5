#include <stddef.h>
#include <stdint.h>

// One node of a flattened tree. Nodes are in source order, a parent before its children.
typedef struct {
  uint16_t kind, field;
  uint32_t start, end;
  uint32_t parent;
  uint32_t after; // the index that follows this node's last descendant
} FlatNode;

typedef enum { FLAT_OK, FLAT_TIMEOUT, FLAT_TOO_BIG } FlatStatus;

typedef struct {
  FlatNode *nodes; // lives in the arena; nodes[0] stands for "no node"
  uint32_t count;
  FlatStatus status;
  int has_error;
} FlatTree;

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_reset(Arena *arena);
void arena_install(void);
void arena_enter(Arena *arena, size_t limit);
const size_t *arena_exhausted(Arena *arena);
void *arena_malloc(size_t size);

FlatTree flat_parse(Arena *arena, const void *language, const char *text, uint32_t length,
                    uint64_t timeout_micros, size_t memory_limit);
