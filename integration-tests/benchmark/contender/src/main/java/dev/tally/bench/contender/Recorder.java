package dev.tally.bench.contender;

import com.sun.management.GarbageCollectionNotificationInfo;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

/** Watches this JVM during a measurement: its heap and its collections. */
final class Recorder {
  private final List<String> heapPools =
      ManagementFactory.getMemoryPoolMXBeans().stream()
          .filter(pool -> pool.getType() == MemoryType.HEAP)
          .map(MemoryPoolMXBean::getName)
          .toList();
  private final AtomicLong peakAfterCollection = new AtomicLong();
  private final AtomicLong collectionMillis = new AtomicLong();

  Recorder() {
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      ((NotificationEmitter) collector)
          .addNotificationListener((notice, unused) -> collected(notice), null, null);
    }
  }

  Message begin() {
    System.gc();
    peakAfterCollection.set(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
    collectionMillis.set(0);
    return Message.DONE;
  }

  Message end() {
    return Message.DONE.with("heapBytes", peakAfterCollection).with("gcMillis", collectionMillis);
  }

  private void collected(Notification notice) {
    var collection = GarbageCollectionNotificationInfo.from((CompositeData) notice.getUserData());
    if (collection.getGcCause().equals("System.gc()")) {
      return;
    }
    long used =
        collection.getGcInfo().getMemoryUsageAfterGc().entrySet().stream()
            .filter(pool -> heapPools.contains(pool.getKey()))
            .mapToLong(pool -> pool.getValue().getUsed())
            .sum();
    peakAfterCollection.accumulateAndGet(used, Math::max);
    collectionMillis.addAndGet(collection.getGcInfo().getDuration());
  }
}
