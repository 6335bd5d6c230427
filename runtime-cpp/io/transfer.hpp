// One PUT, GET, WRITE or READ at work: what fields, values and moves do to a channel (8.4, 8.5).
#pragma once

#include "dation.hpp"

namespace pearlrt {

class Transfer final : public ListWalker {
public:
    /// The executing task holds the dation, which is open.
    Transfer(DationState& state, Hold& held, const Operands& statement, bool isInput);

    /// Moves the items of WRITE or READ.
    void moveValues();

    /// Ends the statement: completes its record, and makes its output visible. Does so only once.
    void conclude();

private:
    void field(const Format& format, const Value& value) override;
    void move(const Entry& entry) override;
    Place place() const override { return position.place(); }

    bool scanInWindow(const Format& format, const Value& value);
    void fieldInParts(const Format& format, const Value& value);
    void moveByRule(const Entry& entry);
    void moveItem(const Type& type, char* values, size_t count);
    void writeConverted(const Type& type, char* values, size_t count);
    void writeElements(const char* data, int64_t count);
    bool readElements(char* data, int64_t count);
    size_t readField(char* text, int64_t width);
    size_t readBytes(char* data, size_t size);

    template <class Part>
    void pass(int64_t count, Part part);
    void seek(int64_t index);
    void moveToEnd();
    void endAtFileEnd(const Entry& entry);
    void moveInText(const Entry& entry, const Place& from, const Place& to);
    void passLines(const Place& from, int64_t count, bool wholePages);
    void passColumns(int64_t count);
    void passGap(int64_t count);

    // Under TFU.
    char* recordCursor();
    void fetchRecord();
    void dropRecord();
    void writeRecord();
    void moveInRecords(const Place& from, const Place& to);

    void requireDirection() const;
    void yieldIfUrgent();
    bool isAtEndOfText() const;
    void missData(SignalNumber number) const;

    DationState& dation;
    Position& position;
    Channel& channel;
    Hold& hold;
    const size_t elementSize;
    const bool direct, text, inRecords;
    /// The sink, if this is a PUT whose fields can be formatted right in its window.
    Sink* const plainText;

    /// The source, if this is a GET whose fields can be read right in its window.
    Source* const plainInput;
    /// The position at which the statement began.
    const int64_t firstIndex;
    /// Whether the record of the current line has received data, or has been fetched.
    bool hasRecord = false;
    bool concluded = false;
    /// Whether the last field began behind the end of the input. On a DIRECT file the next move clears it.
    bool isBehindInput = false;
    char* record = nullptr;
    /// The bytes of a fetched record that the input has supplied.
    size_t recordSize = 0;
};

inline int64_t atMost(Distance value, int64_t most) { return value < most ? int64_t(value) : most; }

inline void Transfer::requireDirection() const {
    dation.requireDirection(input,
                            dation.has(is::Alphic) ? sig::DationNotSupportedSignal : sig::DationParamSignal);
}

inline void Transfer::yieldIfUrgent() {
    if (channel.fileLock)
        poll(current->site);
}

/// Advances the position by `count` elements. Calls `part(done, size)` to transfer each run of them,
/// of which there are several only if a CYCLIC dation wraps.
template <class Part>
void Transfer::pass(int64_t count, Part part) {
    position.requireRoom(count);
    for (int64_t done = 0; done < count;) {
        if (position.index == position.limit)
            seek(position.index = 0);
        const int64_t size = atMost(count - done, position.limit - position.index);
        part(done, size);
        position.index += size;
        done += size;
    }
}

} // namespace pearlrt
