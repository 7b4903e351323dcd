console.error("started");
for (;;) {}
