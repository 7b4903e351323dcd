// What the suite expects of its host.
function print(message) {
  console.log(`${message}`);
}
var $262 = {
  detachArrayBuffer(buffer) {
    if (!buffer.detached) buffer.transfer(0);
  },
};
