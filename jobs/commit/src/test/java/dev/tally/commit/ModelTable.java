package dev.tally.commit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;

/** A table on three replicas, with partition key P, clustering key K and immutable rows V. */
final class ModelTable<P, K, V> {
  static final int REPLICAS = 3;

  private final List<Map<P, Map<K, V>>> replicas = new ArrayList<>();
  private final BinaryOperator<V> reconcile;

  ModelTable(BinaryOperator<V> reconcile) {
    this.reconcile = reconcile;
    for (int i = 0; i < REPLICAS; i++) {
      replicas.add(new HashMap<>());
    }
  }

  void apply(int replica, P partition, Map<K, V> rows) {
    Map<K, V> held = replicas.get(replica).computeIfAbsent(partition, p -> new LinkedHashMap<>());
    rows.forEach((key, row) -> held.merge(key, row, reconcile));
  }

  /** What the quorum without one replica would answer. It repairs nothing. */
  Map<K, V> peek(int absent, P partition) {
    Map<K, V> merged = new LinkedHashMap<>();
    for (int replica = 0; replica < REPLICAS; replica++) {
      if (replica != absent) {
        replicas
            .get(replica)
            .getOrDefault(partition, Map.of())
            .forEach((key, row) -> merged.merge(key, row, reconcile));
      }
    }
    return merged;
  }

  /** A quorum read with blocking read repair. */
  Map<K, V> read(int absent, P partition) {
    Map<K, V> merged = peek(absent, partition);
    for (int replica = 0; replica < REPLICAS; replica++) {
      if (replica != absent) {
        apply(replica, partition, merged);
      }
    }
    return merged;
  }

  ModelTable<P, K, V> copy() {
    ModelTable<P, K, V> copy = new ModelTable<>(reconcile);
    for (int i = 0; i < REPLICAS; i++) {
      int replica = i;
      replicas.get(replica).forEach((partition, rows) -> copy.apply(replica, partition, rows));
    }
    return copy;
  }
}
