#include "flatten.h"
#include <stdbool.h>

// The binding does not export its headers, so the few public declarations needed are repeated here.
typedef struct TSParser TSParser;
typedef struct TSTree TSTree;
typedef struct { uint32_t context[4]; const void *id; const TSTree *tree; } TSNode;
typedef struct { const void *tree; const void *id; uint32_t context[3]; } TSTreeCursor;

TSParser *ts_parser_new(void);
void ts_parser_delete(TSParser *);
bool ts_parser_set_language(TSParser *, const void *);
void ts_parser_set_timeout_micros(TSParser *, uint64_t);
void ts_parser_set_cancellation_flag(TSParser *, const size_t *);
TSTree *ts_parser_parse_string(TSParser *, const TSTree *, const char *, uint32_t);
TSNode ts_tree_root_node(const TSTree *);
bool ts_node_has_error(TSNode);
uint16_t ts_node_symbol(TSNode);
uint32_t ts_node_end_byte(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_descendant_count(TSNode);
TSTreeCursor ts_tree_cursor_new(TSNode);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);

// flatten copies the tree in source order, without recursion, and returns the number of slots used.
static uint32_t flatten(TSNode root, FlatNode *nodes, uint32_t capacity) {
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  uint32_t count = 1, parent = 0;
  nodes[0] = (FlatNode){.after = 1};
  while (count < capacity) {
    TSNode node = ts_tree_cursor_current_node(&cursor);
    uint32_t at = count++;
    nodes[at] = (FlatNode){ts_node_symbol(node), ts_tree_cursor_current_field_id(&cursor),
                           ts_node_start_byte(node), ts_node_end_byte(node), parent, count};
    if (ts_tree_cursor_goto_first_child(&cursor)) {
      parent = at;
      continue;
    }
    while (!ts_tree_cursor_goto_next_sibling(&cursor)) {
      if (!ts_tree_cursor_goto_parent(&cursor)) return count;
      nodes[parent].after = count;
      parent = nodes[parent].parent;
    }
  }
  for (; parent; parent = nodes[parent].parent) nodes[parent].after = count;
  return count;
}

FlatTree flat_parse(Arena *arena, const void *language, const char *text, uint32_t length,
                    uint64_t timeout_micros, size_t memory_limit) {
  arena_enter(arena, memory_limit);
  TSParser *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  ts_parser_set_timeout_micros(parser, timeout_micros);
  ts_parser_set_cancellation_flag(parser, arena_exhausted(arena));
  TSTree *tree = ts_parser_parse_string(parser, NULL, text, length);
  ts_parser_delete(parser); // a grammar's scanner holds memory outside the arena
  if (!tree) return (FlatTree){.status = *arena_exhausted(arena) ? FLAT_TOO_BIG : FLAT_TIMEOUT};

  TSNode root = ts_tree_root_node(tree);
  uint32_t capacity = ts_node_descendant_count(root) + 1;
  FlatNode *nodes = arena_malloc(capacity * sizeof(FlatNode));
  return (FlatTree){nodes, flatten(root, nodes, capacity), FLAT_OK, ts_node_has_error(root)};
}
