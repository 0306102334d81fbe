package dev.tally.it.compat;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javassist.ClassPool;
import javassist.CtClass;
import javassist.CtNewMethod;
import javassist.Modifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Alters the released client's bytecode, and sees what the check makes of it. */
class ClientApiTest {
  @TempDir Path folder;

  private interface Change {
    void to(CtClass type) throws Exception;
  }

  @Test
  void aRemovedMethodBreaks() throws Exception {
    assertThat(brokenBy("TallyClient", type -> type.removeMethod(type.getDeclaredMethod("flush"))))
        .singleElement()
        .asString()
        .contains("REMOVED METHOD", "flush()");
  }

  @Test
  void aHiddenClassBreaks() throws Exception {
    assertThat(brokenBy("TallyClient", type -> type.setModifiers(Modifier.FINAL))).hasSize(1);
  }

  @Test
  void aNewCheckedExceptionBreaks() throws Exception {
    Change declare =
        type ->
            type.getDeclaredMethod("send")
                .setExceptionTypes(new CtClass[] {type.getClassPool().get("java.io.IOException")});
    assertThat(brokenBy("TallyClient", declare)).singleElement().asString().contains("send(");
  }

  @Test
  void aNewMethodPasses() throws Exception {
    Change add = type -> type.addMethod(CtNewMethod.make("public void pause() {}", type));
    assertThat(brokenBy("TallyClient", add)).isEmpty();
  }

  @Test
  void aChangeToAnInternalClassPasses() throws Exception {
    assertThat(brokenBy("Outbox", type -> type.removeMethod(type.getDeclaredMethods()[0])))
        .isEmpty();
  }

  private List<String> brokenBy(String name, Change change) throws Exception {
    Path released = Release.first().client();
    Path altered = Files.copy(released, folder.resolve("client.jar"));
    try (FileSystem jar = FileSystems.newFileSystem(altered)) {
      Path file = jar.getPath("dev/tally/client", name + ".class");
      CtClass type;
      try (var bytes = Files.newInputStream(file)) {
        type = new ClassPool(true).makeClass(bytes);
      }
      change.to(type);
      Files.write(file, type.toBytecode());
    }
    return ClientApi.broken(released, altered);
  }
}
