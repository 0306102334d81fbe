package dev.tally.service.load;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A private temporary folder for one load. It holds a locked file, by which a later start tells it
 * from the folder of a process that was killed.
 */
final class LoadFolder implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LoadFolder.class);
  private static final String PREFIX = "tally-load-";
  private static final String LOCK = "lock";

  private final Path path;
  private final FileChannel lock;

  private LoadFolder(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  static LoadFolder in(Path parent) throws IOException {
    Path path = Files.createTempDirectory(parent, PREFIX);
    try {
      FileChannel lock = FileChannel.open(path.resolve(LOCK), CREATE_NEW, WRITE);
      var unused = lock.tryLock();
      return new LoadFolder(path, lock);
    } catch (IOException e) {
      remove(path);
      throw e;
    }
  }

  static void removeAbandoned(Path parent) {
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(parent, PREFIX + "*")) {
      // A container's user may have no name.
      Path probe = Files.createTempFile(parent, "tally-owner", null);
      UserPrincipal self = Files.getOwner(probe);
      Files.delete(probe);
      for (Path folder : folders) {
        if (isAbandoned(folder, self)) {
          remove(folder);
        }
      }
    } catch (IOException | DirectoryIteratorException e) {
      LOG.warn("Cannot use {}, which the portal needs to load files: {}", parent, e.toString());
    }
  }

  Path path() {
    return path;
  }

  /** Where the body goes. */
  Path file() {
    return path.resolve("body");
  }

  /** It does not fail, since that would hide what the load has done. */
  @Override
  public void close() {
    try (lock) {
      remove(path);
    } catch (IOException e) {
      LOG.warn("Cannot unlock {}: {}", path, e.toString());
    }
  }

  private static boolean isAbandoned(Path folder, UserPrincipal self) {
    try (FileChannel lock = FileChannel.open(folder.resolve(LOCK), WRITE, NOFOLLOW_LINKS)) {
      // Anyone may make such a name in a shared folder, and later turn it into a link.
      return Files.getOwner(folder, NOFOLLOW_LINKS).equals(self)
          && Files.isDirectory(folder, NOFOLLOW_LINKS)
          && lock.tryLock() != null;
    } catch (IOException | OverlappingFileLockException notOursOrInUse) {
      return false;
    }
  }

  private static void remove(Path folder) {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        Files.deleteIfExists(file);
      }
      Files.delete(folder);
    } catch (IOException | DirectoryIteratorException e) {
      LOG.warn("Cannot remove {}: {}", folder, e.toString());
    }
  }
}
