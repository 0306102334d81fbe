package dev.tally.settings;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives {@link Given} values their types. It goes on after a problem, and never quotes a value. */
final class Binder {
  /** A setting's place: as the user sees it, and as {@link SettingRules} names it. */
  private record Place(String shown, String path) {
    Place member(String name) {
      return shown.isEmpty()
          ? new Place(name, name)
          : new Place(shown + "." + name, path + "." + name);
    }

    Place item(String label) {
      return new Place(shown + label, path + ".*");
    }
  }

  private final List<String> problems;

  Binder(List<String> problems) {
    this.problems = problems;
  }

  Settings bind(Given.Members given) {
    return (Settings) record(Settings.DEFAULTS, given, new Place("", ""));
  }

  /** Null after a problem. */
  private @Nullable Object value(Type type, @Nullable Object fallback, Given given, Place place) {
    if (given instanceof Given.Unusable) {
      return null;
    }
    Object value;
    if (type instanceof ParameterizedType generic) {
      Type[] of = generic.getActualTypeArguments();
      value = of.length == 1 ? list(of[0], given, place) : map(of[1], given, place);
    } else if (isSection(type)) {
      value = section((Class<?>) type, fallback, given, place);
    } else {
      value = given instanceof Given.Text text ? Scalars.parse((Class<?>) type, text.text()) : null;
      if (value == null) {
        return refuse(given, place, Scalars.expected((Class<?>) type));
      }
    }
    String unmet = value == null ? null : SettingRules.unmet(place.path, value);
    return unmet == null ? value : refuse(given, place, unmet);
  }

  private @Nullable Object section(
      Class<?> type, @Nullable Object fallback, Given given, Place place) {
    boolean isAuth = type == Settings.Auth.class;
    if (isAuth && given instanceof Given.Text text && text.text().equals("none")) {
      return new Settings.Auth(true, List.of());
    }
    if (!(given instanceof Given.Members members)) {
      return refuse(given, place, isAuth ? "none, or hold tokens" : "a group of settings");
    }
    if (fallback instanceof Record defaults) {
      return record(defaults, members, place);
    }
    int before = problems.size();
    Record item =
        record(Objects.requireNonNull(SettingRules.ITEM_DEFAULTS.get(type)), members, place);
    boolean whole = members.members().values().stream().noneMatch(Given.Unusable.class::isInstance);
    return whole && problems.size() == before ? item : null;
  }

  private Record record(Record defaults, Given.Members given, Place place) {
    List<String> known = new ArrayList<>();
    List<@Nullable Object> values = new ArrayList<>();
    for (Component component : Component.of(defaults)) {
      Place at = place.member(component.name());
      Object value = null;
      if (!at.path.equals(SettingRules.AUTH_NONE)) {
        known.add(component.name());
        Given member = given.members().get(component.name());
        if (member != null && !(member instanceof Given.Blank)) {
          value = value(component.type(), component.value(), member, at);
        } else if (SettingRules.REQUIRED.contains(at.path)) {
          problems.add(given.origin() + ": " + at.shown + " is required");
        }
      }
      values.add(value == null ? component.value() : value);
    }
    given.members().forEach((name, member) -> checkKnown(name, member, known, place));
    return Component.construct(defaults, values);
  }

  private void checkKnown(String name, Given member, List<String> known, Place place) {
    if (known.contains(name)) {
      return;
    }
    // A name with no value may be the tail of an unquoted secret, cut off at a comma.
    String shown =
        member instanceof Given.Blank
            ? "a name with no value"
            : place.member(SettingNames.printable(name)).shown;
    problems.add(
        "%s: %s is not a setting. Did you mean %s?"
            .formatted(
                member.origin(), shown, place.member(SettingNames.nearest(name, known)).shown));
  }

  private @Nullable Object list(Type type, Given given, Place place) {
    List<? extends Given> items;
    if (given instanceof Given.Items list) {
      items = list.items();
    } else if (given instanceof Given.Text joined && !isSection(type)) {
      items =
          Arrays.stream(joined.text().split(",", -1))
              .map(item -> new Given.Text(item.strip(), given.origin()))
              .toList();
    } else {
      return refuse(given, place, "a list");
    }
    List<Object> values = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      Object value = value(type, null, items.get(i), place.item("[" + i + "]"));
      if (value != null) {
        values.add(value);
      }
    }
    return values.isEmpty() && !items.isEmpty() ? null : List.copyOf(values);
  }

  private @Nullable Object map(Type type, Given given, Place place) {
    if (!(given instanceof Given.Members entries)) {
      return refuse(given, place, "a group of name: value entries");
    }
    Map<String, Object> values = new LinkedHashMap<>();
    entries
        .members()
        .forEach(
            (name, entry) -> {
              String label =
                  entry instanceof Given.Blank ? ".*" : "." + SettingNames.printable(name);
              Object value = value(type, null, entry, place.item(label));
              if (value != null) {
                values.put(name, value);
              }
            });
    return Collections.unmodifiableMap(values);
  }

  private static boolean isSection(Type type) {
    return type instanceof Class<?> kind && kind.isRecord() && kind != Secret.class;
  }

  private @Nullable Object refuse(Given given, Place place, String expected) {
    problems.add(given.origin() + ": " + place.shown + " must be " + expected);
    return null;
  }
}
