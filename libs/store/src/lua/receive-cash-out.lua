-- Credits a cash-out to a wallet, once. A wallet never refuses.
-- call: seats, table, destination (see receive in books.lua).
--include books

if recall(call.destination) then return end
receive(call.destination)
count_seat(KEYS[call.seats], call.table, -1)
