asyncapi: 3.0.0
info:
  title: Cutcard tables
  version: '1'
  description: >-
    Socket.IO 4, main namespace. A message's name is its Socket.IO event name, and a command's reply is the one
    argument of its acknowledgement. Amounts are integers, in hundredths of a chip. See protocol.md.
defaultContentType: application/json
servers:
  local:
    host: 127.0.0.1:3000
    pathname: /socket.io/
    protocol: ws
    description: 'Players send `auth: { token }` in the handshake. Spectators send nothing.'

channels:
  commands:
    address: /
    messages:
      watch:
        summary: Follow a table. A snapshot, or the events after `since`, arrive before the reply.
        payload:
          type: object
          additionalProperties: false
          required: [table]
          properties:
            table: &id { $ref: '#/components/schemas/Id' }
            since: &version { $ref: '#/components/schemas/Version' }
      unwatch:
        summary: Stop following a table.
        payload: { type: object, additionalProperties: false, required: [table], properties: { table: *id } }
      sit:
        summary: Move a buy-in from the wallet to a seat, and follow the table.
        payload:
          type: object
          additionalProperties: false
          required: [id, table, buyIn]
          properties:
            id: *id
            table: *id
            buyIn: &stake { type: integer, minimum: 1, maximum: 1000000000000 }
            seat: &seat { $ref: '#/components/schemas/SeatNumber' }
      quickJoin:
        summary: Sit at the table or, if it is full, at a copy of it.
        payload:
          type: object
          additionalProperties: false
          required: [id, table, buyIn]
          properties: { id: *id, table: *id, buyIn: *stake }
      bet:
        summary: Bet on the commitment with this hash.
        payload:
          type: object
          additionalProperties: false
          required: [id, table, round, commitment, amount, seedHash]
          properties:
            id: *id
            table: *id
            round: &round { type: integer, minimum: 1 }
            commitment: &anyCaseHash { type: string, pattern: '^[0-9a-fA-F]{64}$' }
            amount: *stake
            seedHash: *anyCaseHash
            options: { type: object, description: 'For Mines: `{ "mines": N }`.' }
      reveal:
        summary: Reveal the seed, once the signed lock holds the bet.
        payload:
          type: object
          additionalProperties: false
          required: [id, table, round, seed]
          properties:
            id: *id
            table: *id
            round: *round
            seed: &seed { type: string, pattern: '^[A-Za-z0-9_-]{1,128}$' }
      act:
        summary: Make a move.
        payload:
          type: object
          additionalProperties: false
          required: [id, table, round, move]
          properties:
            id: *id
            table: *id
            round: *round
            move: &move { type: string, pattern: '^[a-z0-9:-]{1,32}$', examples: [hit, 'pick:12'] }
            turn: { type: integer, minimum: 0, description: How many moves the seat has made in the round. }
      leave:
        summary: Give up the seat, and move the stack back to the wallet.
        payload:
          type: object
          additionalProperties: false
          required: [id, table]
          properties: { id: *id, table: *id }
      me:
        summary: Read the wallet, and where the player is seated.
        payload: &empty { type: object, additionalProperties: false }
      lobby:
        summary: Read a page of the lobby, and keep it live.
        payload:
          type: object
          additionalProperties: false
          properties: { after: *id, limit: { type: integer, minimum: 1, maximum: 200, default: 50 } }
      leaveLobby:
        summary: Stop the lobby's updates.
        payload: *empty
      keys:
        summary: Read up to 500 statements of the key history.
        payload:
          type: object
          additionalProperties: false
          properties: { from: &count { type: integer, minimum: 0 } }

  replies:
    address: null
    messages:
      refusal:
        payload:
          type: object
          additionalProperties: false
          required: [ok, code, message]
          properties:
            ok: { const: false }
            code: { type: string, pattern: '^[a-z]+\.[a-z-]+$' }
            message: &text { type: string }
      done:
        payload:
          {
            type: object,
            additionalProperties: false,
            required: [ok],
            properties: { ok: &ok { const: true } },
          }
      watching:
        payload:
          type: object
          additionalProperties: false
          required: [ok, version, now]
          properties: { ok: *ok, version: *version, now: &time { $ref: '#/components/schemas/TableTime' } }
      seated:
        payload:
          type: object
          additionalProperties: false
          required: [ok, table, seat]
          properties: { ok: *ok, table: *id, seat: *seat }
      accepted:
        payload:
          type: object
          additionalProperties: false
          required: [ok]
          properties:
            ok: *ok
            event:
              {
                type: integer,
                description: The number of the command's event. Absent if there was nothing to do.,
              }
            payout: { type: integer, description: What a cash-out pays. }
      account:
        payload:
          type: object
          additionalProperties: false
          required: [ok, player, name, balance, tables]
          properties:
            {
              ok: *ok,
              player: *id,
              name: *text,
              balance: { type: integer },
              tables: { type: array, items: *id },
            }
      page:
        payload:
          type: object
          additionalProperties: false
          required: [ok, tables, next]
          properties:
            ok: *ok
            tables: &lobbyTables { type: array, items: { $ref: '#/components/schemas/LobbyTable' } }
            next: &next { type: [string, 'null'], description: The `after` of the next page. }
      statements:
        payload:
          type: object
          additionalProperties: false
          required: [ok, statements, length]
          properties:
            ok: *ok
            statements: { type: array, items: &note { $ref: '#/components/schemas/Note' } }
            length: *count

  news:
    address: /
    messages:
      events:
        summary: The events of one commit. The last has the number in `version`.
        payload:
          type: object
          additionalProperties: false
          required: [table, version, now, events]
          properties:
            table: *id
            version: *version
            now: *time
            events: { type: array, minItems: 1, items: { $ref: '#/components/schemas/Event' } }
      snapshot:
        summary: The whole table. It replaces what the client had, and may come at any time.
        payload:
          type: object
          additionalProperties: false
          required: [table, version, now, view]
          properties:
            { table: *id, version: *version, now: *time, view: { $ref: '#/components/schemas/View' } }
      lobby:
        summary: The page last asked for, when it has changed.
        payload:
          type: object
          additionalProperties: false
          required: [tables, next]
          properties: { tables: *lobbyTables, next: *next }
      keys:
        summary: The key history has grown to this length.
        payload:
          { type: object, additionalProperties: false, required: [length], properties: { length: *count } }
      unavailable:
        summary: Repeated while this gateway cannot reach a watched table's store. Another gateway may be able to.
        payload:
          type: object
          additionalProperties: false
          required: [code, tables]
          properties: { code: { const: service.unavailable }, tables: { type: array, items: *id } }
      reply:
        summary: The reply to a command that was sent with no acknowledgement callback.
        payload:
          type: object
          additionalProperties: false
          required: [command, reply]
          properties: { command: *text, reply: { type: object } }

operations:
  watch:
    action: receive
    channel: { $ref: '#/channels/commands' }
    messages: [$ref: '#/channels/commands/messages/watch']
    reply:
      channel: { $ref: '#/channels/replies' }
      messages: [$ref: '#/channels/replies/messages/watching', $ref: '#/channels/replies/messages/refusal']
  unwatch:
    action: receive
    channel: { $ref: '#/channels/commands' }
    messages: [$ref: '#/channels/commands/messages/unwatch']
    reply:
      channel: { $ref: '#/channels/replies' }
      messages: [$ref: '#/channels/replies/messages/done', $ref: '#/channels/replies/messages/refusal']
  sit:
    action: receive
    channel: { $ref: '#/channels/commands' }
    messages: [$ref: '#/channels/commands/messages/sit']
    reply:
      channel: { $ref: '#/channels/replies' }
      messages: [$ref: '#/channels/replies/messages/seated', $ref: '#/channels/replies/messages/refusal']
  quickJoin:
    action: receive
    channel: { $ref: '#/channels/commands' }
    messages: [$ref: '#/channels/commands/messages/quickJoin']
    reply:
      channel: { $ref: '#/channels/replies' }
      messages: [$ref: '#/channels/replies/messages/seated', $ref: '#/channels/replies/messages/refusal']
  bet:
    action: receive
    channel: { $ref: '#/channels/commands' }
    messages: [$ref: '#/channels/commands/messages/bet']
    reply:
      channel: { $ref: '#/channels/replies' }
      messages: [$ref: '#/channels/replies/messages/accepted', $ref: '#/channels/replies/messages/refusal']
  reveal:
    action: receive
    channel: { $ref: '#/channels/commands' }
    messages: [$ref: '#/channels/commands/messages/reveal']
    reply:
      channel: { $ref: '#/channels/replies' }
      messages: [$ref: '#/channels/replies/messages/accepted', $ref: '#/channels/replies/messages/refusal']
  act:
    action: receive
    channel: { $ref: '#/channels/commands' }
    messages: [$ref: '#/channels/commands/messages/act']
    reply:
      channel: { $ref: '#/channels/replies' }
      messages: [$ref: '#/channels/replies/messages/accepted', $ref: '#/channels/replies/messages/refusal']
  leave:
    action: receive
    channel: { $ref: '#/channels/commands' }
    messages: [$ref: '#/channels/commands/messages/leave']
    reply:
      channel: { $ref: '#/channels/replies' }
      messages: [$ref: '#/channels/replies/messages/accepted', $ref: '#/channels/replies/messages/refusal']
  me:
    action: receive
    channel: { $ref: '#/channels/commands' }
    messages: [$ref: '#/channels/commands/messages/me']
    reply:
      channel: { $ref: '#/channels/replies' }
      messages: [$ref: '#/channels/replies/messages/account', $ref: '#/channels/replies/messages/refusal']
  lobby:
    action: receive
    channel: { $ref: '#/channels/commands' }
    messages: [$ref: '#/channels/commands/messages/lobby']
    reply:
      channel: { $ref: '#/channels/replies' }
      messages: [$ref: '#/channels/replies/messages/page', $ref: '#/channels/replies/messages/refusal']
  leaveLobby:
    action: receive
    channel: { $ref: '#/channels/commands' }
    messages: [$ref: '#/channels/commands/messages/leaveLobby']
    reply:
      channel: { $ref: '#/channels/replies' }
      messages: [$ref: '#/channels/replies/messages/done', $ref: '#/channels/replies/messages/refusal']
  keys:
    action: receive
    channel: { $ref: '#/channels/commands' }
    messages: [$ref: '#/channels/commands/messages/keys']
    reply:
      channel: { $ref: '#/channels/replies' }
      messages: [$ref: '#/channels/replies/messages/statements', $ref: '#/channels/replies/messages/refusal']
  news:
    action: send
    channel: { $ref: '#/channels/news' }

components:
  schemas:
    Id: { type: string, pattern: '^[A-Za-z0-9_-]{1,64}$' }
    Hash: { type: string, pattern: '^[0-9a-f]{64}$' }
    SeatNumber: { type: integer, minimum: 0, maximum: 6 }
    Note: { type: string, description: A signed statement. See fairness.md. }
    Version:
      type: string
      pattern: '^\d{1,16}-[0-9a-f]{1,32}$'
      description: The number of the table's last event, and a random token.
    TableTime:
      type: integer
      description: Milliseconds on the table's clock, which stands still while the service is down.
    Status: { enum: [open, paused, closed] }
    LeaveReason: { enum: [asked, idle, withheld, removed, table-closed, table-changed] }
    CutShort: { enum: [key-revoked, restored] }
    Config:
      type: object
      additionalProperties: false
      required: [name, game, rules, scheme, entropy, seats, minBet, maxBet, clocks]
      properties:
        name: *text
        game: { enum: [blackjack, mines] }
        rules: { type: object }
        scheme: { enum: [seed-hash, vrf] }
        entropy: { enum: [players, beacon] }
        chain: { $ref: '#/components/schemas/Hash' }
        seats: *count
        minBet: *count
        maxBet: *count
        clocks: { $ref: '#/components/schemas/Clocks' }
    Clocks:
      type: object
      additionalProperties: false
      required: [betMs, revealMs, moveMs, idleMs]
      properties:
        betMs: *count
        revealMs: *count
        moveMs: *count
        idleMs: *count
    LobbyTable:
      type: object
      additionalProperties: false
      required: [id, kind, status, config, seated, spectators, returnToPlayer, rounds, withheldRate]
      properties:
        id: *id
        kind: *id
        status: { $ref: '#/components/schemas/Status' }
        config: { $ref: '#/components/schemas/Config' }
        seated: *count
        spectators: *count
        returnToPlayer: { type: [number, 'null'] }
        rounds: *count
        withheldRate: { type: number }
    View:
      type: object
      additionalProperties: false
      required: [id, kind, status, config, nextConfig, seats, round, previous]
      properties:
        id: *id
        kind: *id
        status: { $ref: '#/components/schemas/Status' }
        config: { $ref: '#/components/schemas/Config' }
        nextConfig: { oneOf: [{ $ref: '#/components/schemas/Config' }, type: 'null'] }
        seats: { type: array, items: { $ref: '#/components/schemas/Seat' } }
        round: { oneOf: [{ $ref: '#/components/schemas/Round' }, type: 'null'] }
        previous: { oneOf: [{ $ref: '#/components/schemas/FinishedRound' }, type: 'null'] }
    Seat:
      type: object
      additionalProperties: false
      required: [seat, player, name, stack]
      properties:
        seat: *seat
        player: *id
        name: *text
        stack: *count
        idleDeadline: *time
        leaving: { $ref: '#/components/schemas/LeaveReason' }
    Bet:
      type: object
      additionalProperties: false
      required: [seat, player, amount, options, seedHash, staked, moveDeadline]
      properties:
        seat: *seat
        player: *id
        amount: *stake
        options: { type: object }
        seedHash: { $ref: '#/components/schemas/Hash' }
        staked: *count
        seed: *seed
        withheld: { const: true }
        moveDeadline: { oneOf: [*time, type: 'null'] }
    Move:
      type: object
      additionalProperties: false
      required: [seat, move]
      properties:
        seat: *seat
        move: *move
        timeout: { const: true }
    Round:
      type: object
      additionalProperties: false
      required: [number, commitment, commitmentHash, phase, deadline, bets, moves]
      properties:
        number: *round
        commitment: *note
        commitmentHash: { $ref: '#/components/schemas/Hash' }
        phase: { enum: [betting, revealing, dealing, playing] }
        deadline: { oneOf: [*time, type: 'null'] }
        bets: { type: array, items: { $ref: '#/components/schemas/Bet' } }
        lock: *note
        beaconSignature: *text
        play: { type: object, description: The game's view. }
        moves: { type: array, items: { $ref: '#/components/schemas/Move' } }
        cutShort: { $ref: '#/components/schemas/CutShort' }
    FinishedRound:
      type: object
      additionalProperties: false
      required: [number, game, record, bets, payouts]
      properties:
        number: *round
        game: *text
        record: { $ref: '#/components/schemas/Record' }
        bets: { type: array, items: { $ref: '#/components/schemas/Bet' } }
        payouts: { type: array, items: *count }
        play: { type: object }
    Record:
      type: object
      additionalProperties: false
      required: [commitment, result]
      properties:
        commitment: *note
        lock: *note
        result: *note
    GameEvents: { type: array, items: { type: object, required: [type] }, description: See games.md. }
    Event:
      oneOf:
        - type: object
          additionalProperties: false
          required: [type, status, idleDeadline]
          properties:
            type: { const: status }
            status: { $ref: '#/components/schemas/Status' }
            idleDeadline: *time
        - type: object
          additionalProperties: false
          required: [type, config]
          properties:
            type: { const: change-planned }
            config: { $ref: '#/components/schemas/Config' }
        - type: object
          additionalProperties: false
          required: [type, config]
          properties:
            type: { const: changed }
            config: { $ref: '#/components/schemas/Config' }
        - type: object
          additionalProperties: false
          required: [type, seat, player, name, stack]
          properties:
            type: { const: sat }
            seat: *seat
            player: *id
            name: *text
            stack: *count
            idleDeadline: *time
        - type: object
          additionalProperties: false
          required: [type, seat, reason]
          properties:
            type: { const: leaving }
            seat: *seat
            reason: { $ref: '#/components/schemas/LeaveReason' }
        - type: object
          additionalProperties: false
          required: [type, seat, reason]
          properties:
            type: { const: left }
            seat: *seat
            reason: { $ref: '#/components/schemas/LeaveReason' }
        - type: object
          additionalProperties: false
          required: [type, round, commitment, hash]
          properties:
            type: { const: committed }
            round: *round
            commitment: *note
            hash: { $ref: '#/components/schemas/Hash' }
        - type: object
          additionalProperties: false
          required: [type, seat, player, amount, options, seedHash, deadline]
          properties:
            type: { const: bet }
            seat: *seat
            player: *id
            amount: *stake
            options: { type: object }
            seedHash: { $ref: '#/components/schemas/Hash' }
            deadline: *time
        - type: object
          additionalProperties: false
          required: [type, lock, deadline]
          properties:
            type: { const: locked }
            lock: *note
            deadline: *time
        - type: object
          additionalProperties: false
          required: [type, seat, seed]
          properties:
            type: { const: revealed }
            seat: *seat
            seed: *seed
        - type: object
          additionalProperties: false
          required: [type, seat]
          properties:
            type: { const: withheld }
            seat: *seat
        - type: object
          additionalProperties: false
          required: [type, deadline]
          properties:
            type: { const: dealing }
            deadline: *time
        - type: object
          additionalProperties: false
          required: [type, reason]
          properties:
            type: { const: cut-short }
            reason: { $ref: '#/components/schemas/CutShort' }
        - type: object
          additionalProperties: false
          required: [type, play, moveDeadline]
          properties:
            type: { const: dealt }
            beaconSignature: *text
            play: { $ref: '#/components/schemas/GameEvents' }
            moveDeadline: *time
        - type: object
          additionalProperties: false
          required: [type, seat, move, cost, play, moveDeadline]
          properties:
            type: { const: moved }
            seat: *seat
            move: *move
            timeout: { const: true }
            cost: *count
            play: { $ref: '#/components/schemas/GameEvents' }
            moveDeadline: *time
        - type: object
          additionalProperties: false
          required: [type, result, payouts, idleDeadline]
          properties:
            type: { const: settled }
            result: *note
            payouts: { type: array, items: *count }
            idleDeadline: *time
        - type: object
          additionalProperties: false
          required: [type, result, reason]
          properties:
            type: { const: cancelled }
            result: *note
            reason:
              { enum: [key-rotated, key-revoked, table-changed, table-closed, store-restarted, restored] }
