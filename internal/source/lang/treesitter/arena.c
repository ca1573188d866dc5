// Tree-sitter makes one small allocation per node. Serving them from an arena is quicker than
// malloc, frees a whole tree at once, and lets a parse be cancelled when it takes too much memory.
#include "flatten.h"
#include <stdlib.h>
#include <string.h>

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));

enum { FIRST_BLOCK = 6 << 20, NEXT_BLOCK = 1 << 20, STEP = 16, SMALL = 512, CLASSES = 96 };

typedef struct Link { struct Link *next; } Link;

// A Header precedes each allocation.
typedef struct { uint32_t size_class, capacity; } Header;

struct Arena {
  char *first, *next, *end;
  Link *blocks; // those after the first
  Link *freed[CLASSES];
  size_t used, limit, exhausted;
};

// A parse is one cgo call, so it stays on one thread.
static _Thread_local Arena *current;

static void *must(void *memory) {
  if (!memory) abort();
  return memory;
}

static char *take(Arena *arena, size_t size) {
  if ((size_t)(arena->end - arena->next) < size) {
    size_t room = size > NEXT_BLOCK ? size : NEXT_BLOCK;
    Link *block = must(malloc(sizeof(Link) + room));
    block->next = arena->blocks;
    arena->blocks = block;
    arena->next = (char *)(block + 1);
    arena->end = arena->next + room;
    arena->used += room;
    arena->exhausted = arena->used > arena->limit;
  }
  char *memory = arena->next;
  arena->next += size;
  return memory;
}

void *arena_malloc(size_t size) {
  Arena *arena = current;
  size_t size_class = (size + sizeof(Header) + STEP - 1) / STEP, total = size_class * STEP;
  if (total > SMALL) {
    for (size_class = SMALL / STEP, total = SMALL; total < size + sizeof(Header); total *= 2) size_class++;
  }
  Link *reused = arena->freed[size_class];
  if (reused) {
    arena->freed[size_class] = reused->next;
    return reused;
  }
  Header *header = (Header *)take(arena, total);
  *header = (Header){(uint32_t)size_class, (uint32_t)(total - sizeof(Header))};
  return header + 1;
}

static void arena_free(void *memory) {
  if (!memory) return;
  Link **list = &current->freed[((Header *)memory - 1)->size_class];
  ((Link *)memory)->next = *list;
  *list = memory;
}

static void *arena_calloc(size_t count, size_t size) {
  return memset(arena_malloc(count * size), 0, count * size);
}

static void *arena_realloc(void *memory, size_t size) {
  if (!memory) return arena_malloc(size);
  size_t capacity = ((Header *)memory - 1)->capacity;
  if (size <= capacity) return memory;
  void *larger = memcpy(arena_malloc(size), memory, capacity);
  arena_free(memory);
  return larger;
}

void arena_install(void) { ts_set_allocator(arena_malloc, arena_calloc, arena_realloc, arena_free); }

Arena *arena_new(void) {
  Arena *arena = must(calloc(1, sizeof(Arena)));
  arena->first = must(malloc(FIRST_BLOCK));
  arena_reset(arena);
  return arena;
}

void arena_reset(Arena *arena) {
  for (Link *block = arena->blocks, *next; block; block = next) {
    next = block->next;
    free(block);
  }
  char *first = arena->first;
  *arena = (Arena){.first = first, .next = first, .end = first + FIRST_BLOCK, .used = FIRST_BLOCK};
}

void arena_enter(Arena *arena, size_t limit) {
  arena->limit = limit;
  current = arena;
}

const size_t *arena_exhausted(Arena *arena) { return &arena->exhausted; }
