package dev.tally.formats;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.tally.counter.Keys;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;
import org.apache.avro.SchemaParseException;

/** Turns an Avro schema into a tree of readers, so that no record has to look at the schema. */
final class AvroCompiler {
  /** Each named type is compiled once, however often it is used, and a record may hold itself. */
  private final Map<String, AvroReader> byName = new HashMap<>();

  private AvroCompiler() {}

  static AvroReader compile(Schema schema) throws IOException {
    return new AvroCompiler().readerOf(schema, schema);
  }

  /**
   * @param field the field that has this type. A {@code logicalType} is often put there by mistake
   */
  private AvroReader readerOf(Schema type, JsonProperties field) throws IOException {
    AvroReader logical = AvroLogicalTypes.readerOf(type, type);
    if (logical == null) {
      logical = AvroLogicalTypes.readerOf(type, field);
    }
    if (logical != null) {
      return logical;
    }
    return switch (type.getType()) {
      case NULL -> (in, json) -> json.writeNull();
      case BOOLEAN -> (in, json) -> json.writeBoolean(in.readBoolean());
      case INT -> (in, json) -> json.writeNumber(in.readInt());
      case LONG -> (in, json) -> json.writeNumber(in.readLong());
      case FLOAT -> (in, json) -> json.writeNumber(in.readFloat());
      case DOUBLE -> (in, json) -> json.writeNumber(in.readDouble());
      case STRING -> AvroInput::copyString;
      case BYTES -> (in, json) -> in.copyAsBase64(in.readLength(), json);
      case FIXED -> fixed(type.getFixedSize());
      case ENUM -> byName.computeIfAbsent(type.getFullName(), name -> symbols(type));
      case ARRAY -> array(readerOf(type.getElementType(), type.getElementType()));
      case MAP -> map(readerOf(type.getValueType(), type.getValueType()));
      case UNION -> union(type.getTypes(), field);
      case RECORD -> record(type);
    };
  }

  private static SerializedString name(String text) {
    if (!Keys.isWellFormed(text)) {
      throw new SchemaParseException("a name or a symbol has half of a Unicode character");
    }
    return new SerializedString(text);
  }

  private static AvroReader fixed(int size) {
    return (in, json) -> in.copyAsBase64(size, json);
  }

  private static AvroReader symbols(Schema type) {
    SerializedString[] symbols =
        type.getEnumSymbols().stream().map(AvroCompiler::name).toArray(SerializedString[]::new);
    return (in, json) -> json.writeString(symbols[in.readChoice(symbols.length, "an enum")]);
  }

  private static AvroReader array(AvroReader item) {
    return (in, json) -> {
      json.writeStartArray();
      for (int count = in.readItemCount(); count > 0; count = in.readItemCount()) {
        for (int i = 0; i < count; i++) {
          item.copy(in, json);
        }
      }
      json.writeEndArray();
    };
  }

  private static AvroReader map(AvroReader value) {
    return (in, json) -> {
      json.writeStartObject();
      for (int count = in.readItemCount(); count > 0; count = in.readItemCount()) {
        for (int i = 0; i < count; i++) {
          json.writeFieldName(in.readString());
          value.copy(in, json);
        }
      }
      json.writeEndObject();
    };
  }

  private AvroReader union(List<Schema> types, JsonProperties field) throws IOException {
    AvroReader[] branches = new AvroReader[types.size()];
    for (int i = 0; i < branches.length; i++) {
      branches[i] = readerOf(types.get(i), field);
    }
    return (in, json) -> branches[in.readChoice(branches.length, "a union")].copy(in, json);
  }

  private AvroReader record(Schema type) throws IOException {
    AvroReader known = byName.get(type.getFullName());
    if (known != null) {
      return known;
    }
    FieldsReader record = new FieldsReader(type.getFields().size());
    byName.put(type.getFullName(), record);
    for (Schema.Field field : type.getFields()) {
      record.names[field.pos()] = name(field.name());
      record.values[field.pos()] = readerOf(field.schema(), field);
    }
    return record;
  }

  private static final class FieldsReader implements AvroReader {
    final SerializedString[] names;
    final AvroReader[] values;

    FieldsReader(int fields) {
      names = new SerializedString[fields];
      values = new AvroReader[fields];
    }

    @Override
    public void copy(AvroInput in, JsonGenerator json) throws IOException {
      json.writeStartObject();
      for (int i = 0; i < names.length; i++) {
        json.writeFieldName(names[i]);
        try {
          values[i].copy(in, json);
        } catch (AvroFault fault) {
          throw fault.within(names[i].getValue());
        }
      }
      json.writeEndObject();
    }
  }
}
