# Written at each start. Paths are relative to this file's folder.
cluster_name: tally
partitioner: org.apache.cassandra.dht.Murmur3Partitioner
num_tokens: 1
initial_token: "0"
endpoint_snitch: SimpleSnitch
seed_provider:
  - class_name: org.apache.cassandra.locator.SimpleSeedProvider
    parameters:
      - seeds: "127.0.0.1:@gossipPort@"
listen_address: 127.0.0.1
rpc_address: 127.0.0.1
storage_port: @gossipPort@
native_transport_port: @port@
storage_compatibility_mode: NONE

# There is one replica, so a write is acknowledged only once it is on disk.
commitlog_sync: batch
commitlog_disk_access_mode: @logAccess@
commitlog_total_space: 512MiB
paxos_variant: v2
auto_snapshot: false
hinted_handoff_enabled: false

# Scylla's limits, so that what works here works there.
maximum_timestamp_fail_threshold: 3d
in_select_cartesian_product_fail_threshold: 100
batch_size_warn_threshold: 128KiB
batch_size_fail_threshold: 1024KiB

memtable_allocation_type: offheap_objects
memtable_heap_space: 128MiB
memtable_offheap_space: 128MiB
# With one writer a table is flushed at half of that space, not a third, so there is less to compact.
memtable_flush_writers: 1
key_cache_size: 32MiB
counter_cache_size: 0MiB
networking_cache_size: 32MiB
# A stage admits far more than there are requests at once, so that none is handed to a second thread.
native_transport_max_threads: 16
concurrent_reads: 64
concurrent_writes: 64
concurrent_counter_writes: 2
concurrent_materialized_view_writes: 2
concurrent_compactors: 1
