// The part of `Transfer` that carries fields and values (8.5, 8.6).

#include "transfer.hpp"

#include "text.hpp"

namespace pearlrt {

Transfer::Transfer(DationState& state, Hold& held, const Operands& statement, bool isInput)
    : ListWalker(statement, isInput), dation(state), position(state.position), channel(*state.channel),
      hold(held), elementSize(state.elementSize), direct(state.has(is::Direct)), text(isLineText(state.info)),
      inRecords(state.has(is::Tfu)),
      plainText(text && !input && !inRecords && state.has(is::Out) ? channel.sink : nullptr),
      plainInput(text && input && !inRecords && state.has(is::In) ? channel.source : nullptr),
      firstIndex(position.index) {
    if (input && channel.source)
        channel.source->ended = false;
    if (inRecords)
        position.index = position.lineStart;
}

void Transfer::conclude() {
    if (concluded)
        return;
    concluded = true;
    if (hasRecord) {
        const Place here = position.place();
        moveInRecords(here, {here.page, here.line + 1, 0});
    }
    if (!input && channel.prompt && channel.sink)
        channel.sink->flush(sig::WritingFailedSignal);
}

/// Induces the signal for input that has ended, unless the source may simply have nothing yet.
void Transfer::missData(SignalNumber number) const {
    if (!channel.source->mayStarve)
        induceHere(number, "`%s` has no more input", dation.info.name);
}

/// Whether a field or `X` finds the input at its end. In a last line without LF that the statement has begun
/// to read, it finds the end of that line instead, as it would with an LF.
bool Transfer::isAtEndOfText() const {
    return !channel.source->ensure(1) && !(channel.source->isInLine && position.index != firstIndex);
}

void Transfer::seek(int64_t index) {
    int64_t offset;
    if (__builtin_mul_overflow(index, int64_t(elementSize), &offset) || offset > INT64_MAX / 2)
        induceHere(sig::PositioningFailedSignal, "no file can hold element %lld", (long long)index + 1);
    channel.seek(offset);
}

void Transfer::writeElements(const char* data, int64_t count) {
    pass(count, [&](int64_t done, int64_t size) {
        const char* const first = data + size_t(done) * elementSize;
        if (inRecords)
            memcpy(recordCursor(), first, size_t(size) * elementSize);
        else
            channel.sink->write(first, size_t(size) * elementSize);
    });
}

/// Consumes `size` bytes, or all that are left. `data` may be null.
size_t Transfer::readBytes(char* data, size_t size) {
    Source& source = *channel.source;
    size_t done = 0;
    while (done < size && source.ensure(1)) {
        const size_t part = size - done < source.available() ? size - done : source.available();
        if (data)
            memcpy(data + done, source.cursor, part);
        source.cursor += part;
        done += part;
    }
    return done;
}

/// Returns false if a source that may starve has too little; the position then stays.
bool Transfer::readElements(char* data, int64_t count) {
    bool complete = true;
    const int64_t before = position.index;
    pass(count, [&](int64_t done, int64_t elements) {
        char* const first = data + size_t(done) * elementSize;
        const size_t size = size_t(elements) * elementSize;
        if (inRecords) {
            const char* const cursor = recordCursor();
            complete = size_t(cursor - record) + size <= recordSize;
            if (complete)
                memcpy(first, cursor, size);
        } else {
            // Looking ahead first leaves an incomplete value unread.
            complete = channel.source->ensure(size_t(atMost(size, Source::lookAhead))) &&
                       readBytes(first, size) == size;
            if (!complete && direct)
                seek(position.index);
        }
        if (!complete)
            missData(sig::DationEOFSignal);
    });
    if (!complete)
        position.index = before;
    return complete;
}

/// Returns the length of the field, which can end early.
size_t Transfer::readField(char* field, int64_t width) {
    size_t length = 0;
    pass(width, [&](int64_t done, int64_t size) {
        if (length < size_t(done))
            return;
        if (text && !inRecords) {
            length += takeFromLine(*channel.source, field + done, size_t(size));
            isBehindInput = length == 0 && isAtEndOfText();
            return;
        }
        size_t found = size_t(size);
        if (inRecords)
            memcpy(field + done, recordCursor(), found);
        else if ((found = readBytes(field + done, found)) < size_t(size))
            seek(position.index + size);
        isBehindInput = done == 0 && found == 0;
        const char* const lineEnd = static_cast<const char*>(memchr(field + done, '\n', found));
        length += lineEnd ? size_t(lineEnd - (field + done)) : found;
        if (lineEnd && length != 0 && field[length - 1] == '\r')
            --length;
    });
    return length;
}

/// Reads a field without copying it, unless it touches the end of the window or a control byte other than LF.
inline bool Transfer::scanInWindow(const Format& format, const Value& value) {
    if (!plainInput || size_t(format.width) + 8 > plainInput->available() || !position.hasRoom(format.width))
        return false;
    const char* const first = plainInput->cursor;
    const size_t length = lengthInLine(first, size_t(format.width));
    if (length < size_t(format.width) && first[length] != '\n')
        return false;
    plainInput->cursor += length;
    position.index += format.width;
    scan(format, first, length, value);
    return true;
}

void Transfer::field(const Format& format, const Value& value) {
    if (plainText && format.width < plainText->end - plainText->cursor && position.hasRoom(format.width)) {
        spell(format, value, plainText->cursor);
        plainText->cursor += format.width;
        position.index += format.width;
    } else if (!scanInWindow(format, value)) {
        fieldInParts(format, value);
    }
    yieldIfUrgent();
}

void Transfer::fieldInParts(const Format& format, const Value& value) {
    requireDirection();
    if (input && inRecords && format.width > 0) {
        // Another task may use the dation, and so its memory, until the record is here.
        position.requireRoom(format.width);
        recordCursor();
    }
    char* const memory = dation.fieldMemory.room(size_t(format.width));
    if (input) {
        const size_t length = readField(memory, format.width);
        if (isBehindInput && format.op != Op::A)
            missData(sig::NoMoreCharactersSignal);
        scan(format, memory, length, value);
    } else {
        spell(format, value, memory);
        writeElements(memory, format.width);
    }
}

void Transfer::moveItem(const Type& type, char* values, size_t count) {
    const size_t size = packedSize(type);
    const int64_t elements = int64_t(size == elementSize ? 1 : size / elementSize);
    if (size_t(elements) * elementSize != size)
        induceHere(sig::DationDatatypeSignal, "the item does not consist of elements of `%s`",
                   dation.info.name);
    const bool isPlain = size == type.size && !inRecords && (!input || takesAnyBytes(type));
    while (count) {
        // Values that lie in memory as they do in the file move together, as far as none can fail.
        size_t run = isPlain ? size_t(atMost(count, Source::lookAhead / size)) : 0;
        if (input && run * size > channel.source->available())
            run = channel.source->available() / size;
        if (run == 0 || !position.hasRoom(int64_t(run) * elements)) {
            run = 1;
            char* const packed = dation.fieldMemory.room(size);
            if (input && !readElements(packed, elements))
                return;
            repack(type, values, 1, packed, input);
            if (!input)
                writeElements(packed, elements);
        } else if (input) {
            readElements(values, int64_t(run) * elements);
        } else {
            writeElements(values, int64_t(run) * elements);
        }
        values += run * type.size;
        count -= run;
        yieldIfUrgent();
    }
}

/// The parts of an array or structure, each converted to the dation's type.
void Transfer::writeConverted(const Type& type, char* values, size_t count) {
    const Type& element = *dation.info.element;
    if (isStoredAlike(type, element))
        return moveItem(type, values, count);
    for (; count; --count, values += type.size) {
        if (type.kind == Kind::Struct) {
            for (const Component* part = type.components; part != type.components + type.length; ++part)
                writeConverted(*part->type, values + part->offset, part->count);
        } else {
            char* const converted = dation.fieldMemory.room(element.size);
            widen(type, values, element, converted);
            writeElements(converted, 1);
            yieldIfUrgent();
        }
    }
}

void Transfer::moveValues() {
    for (const Item* item = operands.items; item != operands.items + operands.itemCount; ++item) {
        requireDirection();
        char* const address = static_cast<char*>(const_cast<void*>(item->address));
        const size_t count = size_t(item->count);
        if (item->type->kind == Kind::String && count == 0)
            continue;
        if (item->type->kind == Kind::String)
            moveItem({Kind::Char, uint32_t(count), count, nullptr}, address, 1);
        else if (item->count < 1)
            refuseEmptySlice();
        else if (!input && dation.info.element)
            writeConverted(*item->type, address, count);
        else
            moveItem(*item->type, address, count);
    }
}

/// The place of the next element in the record, which is started or fetched if need be.
char* Transfer::recordCursor() {
    if (!hasRecord && input) {
        fetchRecord();
    } else if (!hasRecord) {
        recordSize = size_t(position.columns) * elementSize;
        record = dation.recordMemory.room(recordSize);
        memset(record, dation.has(is::Alphic) ? ' ' : '\0', recordSize);
        hasRecord = true;
    }
    return record + size_t(position.index - position.lineStart) * elementSize;
}

void Transfer::fetchRecord() {
    const size_t size = size_t(position.columns) * elementSize;
    record = dation.recordMemory.room(size);
    bool found, tooLong = false;
    if (text) {
        const int64_t column = position.index - position.lineStart;
        channel.awaitRecord(hold);
        position.index = position.lineStart + column;
        recordSize = takeFromLine(*channel.source, record, size);
        const SkippedLine rest = skipLine(*channel.source, false);
        found = recordSize != 0 || rest.anyByte;
        tooLong = !rest.onlyBlanks;
    } else {
        if (direct)
            seek(position.lineStart);
        const bool starves =
            channel.source->mayStarve && !channel.source->ensure(size_t(atMost(size, Source::lookAhead)));
        recordSize = starves ? 0 : readBytes(record, size);
        found = recordSize != 0;
    }
    if (!found)
        missData(sig::DationEOFSignal);
    memset(record + recordSize, ' ', size - recordSize);
    hasRecord = true;
    if (tooLong)
        induceHere(sig::DationTFURecordSignal, "a line of `%s` is longer than %zu characters",
                   dation.info.name, size);
}

} // namespace pearlrt
