package dev.tally.rollup;

import java.util.Collection;
import org.apache.flink.state.rocksdb.RocksDBOptionsFactory;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.DBOptions;

/** The options of RocksDB that Flink has no setting for. {@link FlinkOptions} has the others. */
public final class RocksTuning implements RocksDBOptionsFactory {
  /**
   * RocksDB adds to its manifest at every checkpoint, and every checkpoint holds the whole
   * manifest. Left alone it grows by about 15 MB a day, up to 1 GB.
   */
  private static final long MANIFEST_BYTES = 32 << 10;

  /** Each checkpoint adds a file to the first level, and each merge rewrites the second. */
  private static final int FILES_IN_A_MERGE = 8;

  @Override
  public DBOptions createDBOptions(DBOptions options, Collection<AutoCloseable> toClose) {
    return options.setMaxManifestFileSize(MANIFEST_BYTES);
  }

  @Override
  public ColumnFamilyOptions createColumnOptions(
      ColumnFamilyOptions options, Collection<AutoCloseable> toClose) {
    return options
        .setLevel0FileNumCompactionTrigger(FILES_IN_A_MERGE)
        // Every checkpoint names every file, so a large state must have large ones.
        .setTargetFileSizeMultiplier(2)
        .setMemtableWholeKeyFiltering(true)
        .setMemtablePrefixBloomSizeRatio(0.02);
  }
}
