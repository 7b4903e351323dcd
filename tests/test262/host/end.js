;console.log("Test262:ReachedEnd");
