# Builds the same program as `smallpearl build plant.prl tank.prl report.prl`.
OBJECTS = plant.o tank.o report.o

plant: $(OBJECTS)
	prl -o $@ $(OBJECTS)

%.o: %.prl
	prl -c -MD $<

clean:
	rm -f plant $(OBJECTS) $(OBJECTS:.o=.d) $(OBJECTS:.o=.xml)

.PHONY: clean
-include $(OBJECTS:.o=.d)
