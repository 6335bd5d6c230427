// The part of `Transfer` that carries out positions: what a move writes, discards or seeks (8.4).

#include "text.hpp"
#include "transfer.hpp"

namespace pearlrt {

void Transfer::move(const Entry& entry) {
    // The SKIP that ends most statements needs none of the general arithmetic.
    const bool endsLine = entry.op == Op::Skip && entry.given == 0 && dation.info.rank > 1;
    if (!endsLine || !position.stream || !position.hasRoom(position.columns + 1))
        return moveByRule(entry);
    if (plainText)
        plainText->write("\n", 1);
    else if (plainInput && plainInput->available() != 0 && *plainInput->cursor == '\n')
        ++plainInput->cursor;
    else
        return moveByRule(entry);
    position.index += position.columns - position.index % position.columns;
}

void Transfer::moveByRule(const Entry& entry) {
    if (entry.op == Op::Sop)
        return position.storeIn(entry);
    requireDirection();
    yieldIfUrgent();
    if (direct && isBehindInput)
        endAtFileEnd(entry);
    if (entry.op == Op::Eof)
        return moveToEnd();
    if (entry.op == Op::X && text && !inRecords && distanceOf(entry) >= 0)
        return passColumns(distanceOf(entry));
    const Place from = position.place(), to = position.targetOf(entry);
    const Distance distance = position.indexOf(to) - position.indexOf(from);
    const Distance lineDistance = position.lineNumberOf(to) - position.lineNumberOf(from);
    const bool losesColumns = entry.op == Op::Adv && to.column < from.column && text && !inRecords;
    if (!direct && (distance < 0 || losesColumns || (lineDistance < 0 && (text || inRecords))))
        induceHere(sig::PositioningFailedSignal, "`%s` is `FORWARD`, and cannot move backwards",
                   dation.info.name);
    if (inRecords) {
        const bool wasBegun = hasRecord;
        moveInRecords(from, to);
        // Only the record that follows an appended one is appended too.
        const bool goesOn =
            (entry.op == Op::X || entry.op == Op::Skip) && lineDistance == (wasBegun && !hasRecord);
        if (direct && channel.isAppending && !goesOn)
            seek(position.lineStart);
        return;
    }
    if (text)
        return moveInText(entry, from, to);
    const Place target = position.checked(to);
    // Seeking would end the appending, and lead into what other processes have added.
    const bool appendsGap =
        entry.op == Op::X && !input && channel.isAppending && distance >= 0 && !position.cyclic;
    if (direct && appendsGap) {
        passGap(int64_t(distance));
    } else if (direct) {
        seek(int64_t(position.indexOf(target)));
    } else {
        // A CYCLIC dation gains nothing from going round more than twice.
        const int64_t total = position.pages * position.lines * position.columns;
        int64_t left = int64_t(distance > 2 * total ? total + distance % total : distance);
        for (int64_t room = total - position.index; position.cyclic && left >= room; room = total) {
            passGap(room);
            left -= room;
            seek(0);
        }
        passGap(left);
    }
    position.moveTo(target);
}

/// A move on a DIRECT file only seeks, unless it leads on from a field that has found the input at its end.
void Transfer::endAtFileEnd(const Entry& entry) {
    isBehindInput = false;
    if ((entry.op == Op::X || entry.op == Op::Skip || entry.op == Op::Page) && distanceOf(entry) > 0)
        missData(entry.op == Op::X ? sig::DationEOFSignal : sig::NoMoreCharactersSignal);
}

/// Writes zeros for elements of a FORWARD dation, or discards them.
void Transfer::passGap(int64_t count) {
    const size_t size = size_t(atMost(Distance(count) * elementSize, INT64_MAX));
    if (!input)
        channel.sink->repeat('\0', size);
    else if (readBytes(nullptr, size) < size)
        missData(sig::DationEOFSignal);
}

void Transfer::passColumns(int64_t count) {
    pass(count, [this](int64_t, int64_t size) {
        if (!input)
            channel.sink->repeat(' ', size_t(size));
        else if (takeFromLine(*channel.source, nullptr, size_t(size)) == 0 && isAtEndOfText())
            missData(sig::DationEOFSignal);
    });
}

/// Writes or discards `count` lines of text, or under TFU `count` whole records.
void Transfer::passLines(const Place& from, int64_t count, bool wholePages) {
    const int64_t total = position.pages * position.lines;
    int64_t line = int64_t(position.lineNumberOf(from));
    for (int64_t passed; count > 0; count -= passed) {
        passed = 1;
        if (!input && text) {
            channel.sink->write("\n", 1);
        } else if (!text) {
            passGap(position.columns);
        } else if (inRecords) {
            dropRecord();
        } else if (const char ending = skipLine(*channel.source, wholePages).ending; ending == '\f') {
            passed = position.lines - line % position.lines;
        } else if (!ending) {
            // A last line without LF counts like any other.
            if (!channel.source->isInLine || channel.source->mayStarve)
                return missData(sig::NoMoreCharactersSignal);
            channel.source->isInLine = false;
        }
        if ((line += passed) >= total && position.cyclic) {
            line = 0;
            seek(0);
        }
        yieldIfUrgent();
    }
}

void Transfer::moveInText(const Entry& entry, const Place& from, const Place& to) {
    const Place target = position.checked(to);
    if (position.cyclic && position.stream && position.index == position.limit)
        seek(0);
    passLines(from, atMost(position.lineNumberOf(to) - position.lineNumberOf(from), INT64_MAX),
              entry.op == Op::Page);
    if (entry.op == Op::Adv) {
        position.moveTo(position.checked({to.page, to.line, from.column}));
        passColumns(int64_t(to.column - from.column));
    } else {
        position.moveTo(target);
    }
}

void Transfer::moveToEnd() {
    if (hasRecord) {
        const Place here = position.place();
        moveInRecords(here, {here.page, here.line + 1, 0});
    }
    // Without a bound and without pages, nothing depends on how many lines others have added.
    const bool isEndless = !direct && dation.info.rank < 3 && dation.info.dimensions[0] == 0;
    if (isEndless && !input && channel.isAppending)
        return;
    const int64_t size = channel.size();
    Place end = position.placeOf(size / int64_t(elementSize));
    if (text && position.stream && isEndless) {
        end = position.place(); // Nothing depends on the position, so the lines need no counting.
    } else if (text && dation.info.rank > 1) {
        end = position.place();
        for (channel.source->ended = false;; end = {end.page, end.line + 1, 0}) {
            end.column += takeFromLine(*channel.source, nullptr, SIZE_MAX);
            if (!skipLine(*channel.source, false).ending)
                break;
        }
        if (dation.info.rank == 3)
            end = {end.page + end.line / position.lines, end.line % position.lines, end.column};
    }
    // A record that has begun is not written over.
    const bool endsInRecord = inRecords && end.column != 0;
    if (endsInRecord)
        end = position.placeOf((position.lineNumberOf(end) + 1) * position.columns);
    const Place target = position.checked(end);
    if (text ? position.indexOf(target) == position.indexOf(end)
             : position.indexOf(target) * elementSize == size)
        channel.appendAt(size);
    else
        seek(int64_t(position.indexOf(target)));
    if (endsInRecord && text && !input)
        channel.sink->write("\n", 1);
    position.moveTo(target);
}

void Transfer::dropRecord() {
    channel.awaitRecord(hold);
    if (!skipLine(*channel.source, false).anyByte)
        missData(sig::DationEOFSignal);
}

void Transfer::writeRecord() {
    size_t size = recordSize;
    if (direct && !channel.isAppending)
        seek(position.lineStart);
    if (text) {
        while (size && record[size - 1] == ' ')
            --size;
        // The record's memory has room for one more byte.
        record[size++] = '\n';
    }
    channel.sink->write(record, size);
}

void Transfer::moveInRecords(const Place& from, const Place& to) {
    const Place target = position.checked(to);
    int64_t lines = atMost(position.lineNumberOf(to) - position.lineNumberOf(from), INT64_MAX);
    Place next = from;
    if (position.lineNumberOf(to) != position.lineNumberOf(from) && hasRecord) {
        hasRecord = false;
        if (!input)
            writeRecord();
        ++next.line;
        --lines;
        if (!direct && position.cyclic && position.lineNumberOf(next) == position.pages * position.lines) {
            next = {0, 0, 0};
            seek(0);
        }
    }
    if (!direct)
        passLines(next, lines, false);
    position.moveTo(target);
}

} // namespace pearlrt
