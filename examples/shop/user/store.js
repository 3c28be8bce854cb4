const users = [
  { id: '1', plan: 'free' },
  { id: '2', plan: 'plus' },
];

/** @param {string} id */
export function findUser(id) {
  return users.find((user) => user.id === id);
}
