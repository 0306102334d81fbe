package dev.tally.it.compat;

import static java.nio.file.Files.readAllLines;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What any release offered to programs still holds. A run leaves the present code's record in
 * {@code target/next-release}, which a release copies to {@code src/test/resources/releases/<n>}.
 */
class ReleasedInterfacesTest {
  private static final String RELEASES = "dev.tally.it.compat.Release#all";

  private static Release next;

  @BeforeAll
  static void recordThePresentCode() throws Exception {
    next = Release.record(Path.of("target/next-release"));
  }

  @ParameterizedTest
  @MethodSource(RELEASES)
  void theClientsPublicClassesHold(Release release) {
    assertThat(ClientApi.broken(release.client(), next.client())).isEmpty();
  }

  @ParameterizedTest
  @MethodSource(RELEASES)
  void theRoutesAndFieldsHold(Release release) throws IOException {
    assertThat(
            OpenApiChanges.broken(
                new ObjectMapper().readTree(release.openApi().toFile()),
                new ObjectMapper().readTree(next.openApi().toFile())))
        .isEmpty();
  }

  @ParameterizedTest
  @MethodSource(RELEASES)
  void theSettingsHold(Release release) throws IOException {
    assertThat(
            Promises.broken(
                readAllLines(release.settings()), SettingPromises.given(release.sample())))
        .isEmpty();
  }

  @ParameterizedTest
  @MethodSource(RELEASES)
  void theCommandsAndFlagsHold(Release release) throws IOException {
    assertThat(Promises.broken(readAllLines(release.flags()), readAllLines(next.flags())))
        .isEmpty();
  }
}
