// Moves rows, with their per-element optimizer state, between host memory and the cache.
//
// The link is bound by address translation. Rows in address order move up to three times as fast as random
// ones, if few are in flight, so the grid is small and its warps take neighbouring rows.
#pragma once

#include "tbe/stores.h"

namespace ws::tbe {

constexpr int kTransferBlocks = 48, kTransferThreads = 256;

// Host memory or the cache, in lines.
struct Side {
  Line *weights, *states;
  int64_t lines;  // of weights
};

struct Link {
  const Table* tables;
  int table_count;
  Side host, cache;
  uint32_t lines_per_slot;
  int per_line, states;  // weights in a line; states of each weight
};

template <class Call>
Link link_of(const Call& call) {
  constexpr int kPer = kPerLine<typename Call::dtype>;
  const auto side = [](auto* weights, float* states, int64_t elements) {
    return Side{reinterpret_cast<Line*>(weights), reinterpret_cast<Line*>(states), elements / kPer};
  };
  return {call.tables.by_table,
          static_cast<int>(call.table_count),
          side(call.weights.on_host, call.state.host_states, call.host_elements),
          side(call.weights.in_cache, call.state.cache_states, call.slot_count * call.slot_width),
          static_cast<uint32_t>(call.slot_width / kPer),
          kPer,
          static_cast<int>(call.states)};
}

// A slot of -1 stands for nothing to move.
struct RowMove {
  uint32_t tag;
  int slot;
};

enum class Toward { cache, host };

struct alignas(16) Route {
  int64_t host_line;
  int slot, lines;
};

WS_DEVICE Route route_of(const Link& link, RowMove move) {
  if (move.slot < 0) return {0, 0, 0};
  const Table& table = link.tables[table_with<&Table::first_tag>(link.tables, link.table_count, move.tag)];
  const int lines = (static_cast<int>(table.dim) + link.per_line - 1) / link.per_line;
  return {table.stored_line + (move.tag - table.first_tag) * lines, move.slot, lines};
}

// The whole warp moves one row.
template <Toward kToward>
WS_DEVICE void move_row(const Link& link, Route route) {
  constexpr int kInFlight = 4;
  const int growth = link.per_line / kPerLine<float>, per_state = route.lines * growth;
  const int total = route.lines + link.states * per_state;
  const auto line_on = [&](bool host, int i) {
    const Side& side = host ? link.host : link.cache;
    const int64_t first = host ? route.host_line : int64_t{route.slot} * link.lines_per_slot;
    if (i < route.lines) return side.weights + first + i;
    const int state = (i - route.lines) / per_state;
    return side.states + (state * side.lines + first) * growth + (i - route.lines - state * per_state);
  };
  for (int first = lane_index(); first < total; first += kInFlight * kWarpSize) {
    Line lines[kInFlight];
    WS_UNROLL
    for (int i = 0; i < kInFlight; ++i) {
      if (first + i * kWarpSize < total)
        lines[i] = load_global(line_on(kToward == Toward::cache, first + i * kWarpSize));
    }
    WS_UNROLL
    for (int i = 0; i < kInFlight; ++i) {
      if (first + i * kWarpSize < total) *line_on(kToward == Toward::host, first + i * kWarpSize) = lines[i];
    }
  }
}

// The whole grid moves move_at(i) for each i below `count`. Each lane looks one up, for its warp to move
// later.
template <Toward kToward, class RowMoveAt>
WS_DEVICE void move_rows(const Link& link, uint32_t count, RowMoveAt move_at) {
  constexpr int kWarpsPerBlock = kTransferThreads / kWarpSize;
  Route* const routes = static_shared<Array<Route, kTransferThreads>>().items + warp_index() * kWarpSize;
  const auto warps = static_cast<uint32_t>(block_count()) * kWarpsPerBlock;
  for (uint32_t first = static_cast<uint32_t>(block_index()) * kWarpsPerBlock + warp_index(); first < count;
       first += warps * kWarpSize) {
    const uint32_t i = first + lane_index() * warps;
    routes[lane_index()] = route_of(link, i < count ? move_at(i) : RowMove{0, -1});
    sync_warp();
    for (int next = 0; next < kWarpSize; ++next) {
      if (routes[next].lines) move_row<kToward>(link, routes[next]);
    }
    sync_warp();
  }
}

struct Cache {
  Link link;
  uint32_t *tags, *marks;
  uint32_t slots;
  Ledger* ledger;

  WS_DEVICE Directory directory() const { return {tags, slots / kWays}; }

  // The whole grid writes every dirty row back.
  WS_DEVICE void clean(bool empty_too) const {
    int64_t written = 0;
    move_rows<Toward::host>(link, slots, [&](uint32_t slot) {
      const RowMove move{tags[slot], Mark{marks[slot]}.dirty() ? static_cast<int>(slot) : -1};
      written += move.slot >= 0;
      marks[slot] = empty_too ? 0 : marks[slot] & ~Mark::kDirty;
      if (empty_too) tags[slot] = kNoTag;
      return move;
    });
    if (written) atomic_add(&ledger->write_backs, written);
  }
};

template <class Call>
Cache cache_of(const Call& call) {
  return {link_of(call), reinterpret_cast<uint32_t*>(call.cache_index.tags),
          reinterpret_cast<uint32_t*>(call.cache_index.marks), static_cast<uint32_t>(call.slot_count),
          call.cache_index.ledger};
}

}  // namespace ws::tbe
