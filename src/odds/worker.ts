export { playBatch as default } from '#games/blackjack/odds/simulation';
