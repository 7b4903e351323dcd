var secondFile = true;
