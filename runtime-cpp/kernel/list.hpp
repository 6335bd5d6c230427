// A list whose members carry their own links, so that joining one never allocates.
#pragma once

namespace pearlrt {

/// The base class of a member of one `List<Member>` at a time.
template <class Member>
struct Link {
    Member* nextInList = nullptr;
    /// Points at the pointer to this member; null outside a list.
    Member** place = nullptr;

    bool isListed() const { return place != nullptr; }

    void unlist() {
        if (!place)
            return;
        *place = nextInList;
        if (nextInList)
            nextInList->Link<Member>::place = place;
        place = nullptr;
    }
};

/// The newest member comes first. A loop over it may remove the member that it is at.
template <class Member>
class List {
public:
    struct Iterator {
        Member* member;
        Member* following;

        explicit Iterator(Member* at) : member(at), following(at ? at->Link<Member>::nextInList : nullptr) {}
        Member& operator*() const { return *member; }
        void operator++() { *this = Iterator(following); }
        bool operator!=(const Iterator& other) const { return member != other.member; }
    };

    void add(Member& member) {
        Link<Member>& link = member;
        link.nextInList = first;
        link.place = &first;
        if (first)
            first->Link<Member>::place = &link.nextInList;
        first = &member;
    }

    bool isEmpty() const { return !first; }
    Member& newest() const { return *first; }
    Iterator begin() const { return Iterator(first); }
    Iterator end() const { return Iterator(nullptr); }

private:
    Member* first = nullptr;
};

} // namespace pearlrt
