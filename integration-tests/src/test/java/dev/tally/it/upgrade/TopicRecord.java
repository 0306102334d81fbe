package dev.tally.it.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.it.Stack;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** A Kafka record, all of which is UTF-8. */
record TopicRecord(
    int partition, long offset, String key, Map<String, String> headers, String value) {

  /** All that the topic holds, each partition's records in order. */
  static List<TopicRecord> readAll(String kafka, String topic) {
    try (var consumer =
        new KafkaConsumer<>(client(kafka), new StringDeserializer(), new StringDeserializer())) {
      List<TopicPartition> partitions =
          consumer.partitionsFor(topic).stream()
              .map(partition -> new TopicPartition(topic, partition.partition()))
              .toList();
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      List<TopicRecord> records = new ArrayList<>();
      Stack.await("the end of " + topic)
          .until(
              () -> {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> records.add(of(record)));
                return partitions.stream().allMatch(at -> consumer.position(at) >= ends.get(at));
              });
      return records;
    }
  }

  static void writeAll(String kafka, String topic, List<TopicRecord> records)
      throws ExecutionException, InterruptedException {
    try (var producer =
        new KafkaProducer<>(client(kafka), new StringSerializer(), new StringSerializer())) {
      List<Future<?>> sent = new ArrayList<>();
      for (TopicRecord stored : records) {
        var record = new ProducerRecord<>(topic, stored.partition, stored.key, stored.value);
        stored.headers.forEach((name, text) -> record.headers().add(name, text.getBytes(UTF_8)));
        sent.add(producer.send(record));
      }
      for (Future<?> acknowledged : sent) {
        acknowledged.get();
      }
    }
  }

  private static TopicRecord of(ConsumerRecord<String, String> record) {
    Map<String, String> headers = new LinkedHashMap<>();
    record
        .headers()
        .forEach(header -> headers.put(header.key(), new String(header.value(), UTF_8)));
    return new TopicRecord(
        record.partition(), record.offset(), record.key(), headers, record.value());
  }

  private static Map<String, Object> client(String kafka) {
    return Map.of("bootstrap.servers", kafka);
  }
}
